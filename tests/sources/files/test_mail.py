from email.message import EmailMessage

import pytest

from core.sources.files import read_file
from tests.documents import pdf

NEWS = "As the board told you on the call this morning, net income for 2025 came to €31.4 million."


def message(text=NEWS, **encoding):
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Subject"] = "ir@alder.example", "desk@fund.example", "Résultats"
    mail.set_content(text, **encoding)
    return mail


def attach(mail, name, content):
    mail.add_attachment(content, maintype="application", subtype="octet-stream", filename=name)


@pytest.mark.parametrize("name", ["results.eml", "download"])
@pytest.mark.parametrize("cte", ["quoted-printable", "base64", "8bit"])
@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-15"])
def test_a_message_reads_the_same_however_it_was_encoded(name, cte, charset):
    subject, _, body = read_file(name, bytes(message(cte=cte, charset=charset))).blocks
    assert (subject.text, body.text) == ("Résultats", NEWS)


@pytest.mark.parametrize("newline", [b"\r\n", b"\r", b"  \n"])
def test_a_line_broken_inside_a_figure_is_joined_whatever_ends_it(newline):
    head = b"To: desk@fund.example\nContent-Transfer-Encoding: quoted-printable\n"
    saved = (
        head.replace(b"\n", newline) + newline.lstrip(b" ") + b"Sales were $412=" + newline + b".6 million."
    )
    assert read_file("results.eml", saved).blocks[-1].text == "Sales were $412.6 million."


def test_the_formatted_body_is_read_once_with_its_tables():
    mail = message("Sales 12.5")
    mail.add_alternative(
        "<table><tr><th>Item<th>2025<tr><td>Sales<td>12.5<tr><td>Costs<td>9.0</table>", "html"
    )
    (table,) = read_file("results.eml", bytes(mail)).blocks[2:]
    assert table.grid.rows[0] == ("Sales", "12.5")


def test_attachments_are_read_under_their_names_and_a_bad_one_is_named():
    mail = message()
    attach(mail, "report.pdf", pdf(["Sales rose."]))
    attach(mail, "sales.csv", b"Region,Sales\nNorth,12\nSouth,9\n")
    attach(mail, "old.rtf", b"{\\rtf1 Sales}")
    reading = read_file("results.eml", bytes(mail))
    assert [(b.text, b.page) for b in reading.blocks[3:5]] == [
        ("Attachment: report.pdf", None),
        ("Sales rose.", 1),
    ]
    assert reading.tables[0].rows == (("North", 12), ("South", 9))
    assert "old.rtf is in Rich Text Format" in reading.source.caveats[0]


def test_a_forwarded_message_is_read():
    mail = message("See below.")
    mail.add_attachment(message())
    assert read_file("results.eml", bytes(mail)).blocks[-1].text == NEWS


def test_a_memo_that_opens_like_a_message_stays_a_memo():
    memo = "From: Ana\nTo: Ben\nSubject: Sales\n\nSales rose."
    assert read_file("memo.txt", memo.encode()).blocks[0].text == memo.partition("\n\n")[0]
