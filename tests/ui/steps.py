"""What an analyst does on a page that runs without a browser."""


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label.startswith(label))


def click(page, label):
    labelled(page.button, label).click().run()
    assert not page.exception
    return page


def write(page, label, text):
    return labelled([*page.text_area, *page.text_input], label).set_value(text).run()
