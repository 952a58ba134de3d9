"""Choosing the files for a run: uploads, files of the library, or whole collections of it.

A `scope` names one picker. What was chosen from the library in it survives a reload.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core.schemas.library import LibraryFile
from core.schemas.runs import Upload
from core.service import get_service
from core.ui.gate import Visit, Visitor
from core.ui.wording import count, dotted

_COLLECTION = "collection:"


@dataclass(frozen=True)
class Picked:
    owner: str
    kept: Sequence[LibraryFile] = ()
    attached: Sequence[UploadedFile] = ()

    def __len__(self) -> int:
        return len(self.kept) + len(self.attached)

    def uploads(self) -> list[Upload]:
        """This loads the files, so call it when the run is asked for. It may raise FootnoteError."""
        from_library = get_service().library.uploads(self.owner, [file.id for file in self.kept])
        return [*from_library, *as_uploads(self.attached)]


def as_uploads(files: Iterable[UploadedFile]) -> list[Upload]:
    return [Upload(name=file.name, content=file.getvalue()) for file in files]


def pick_files(visitor: Visitor, label: str, scope: str, *, single: bool = False) -> Picked:
    """An uploader, and under it the library if that has files. With `single`, each takes one file."""
    if single:
        attached = list(filter(None, [st.file_uploader(label, key=scope)]))
    else:
        attached = st.file_uploader(label, accept_multiple_files=True, key=scope)
    return Picked(visitor.owner, pick_from_library(visitor, scope, single=single).kept, attached)


def pick_from_library(visitor: Visitor, scope: str, *, single: bool = False, folded: bool = False) -> Picked:
    """Shows nothing while the library is empty. `folded` puts it behind a button."""
    if not (files := get_service().library.files(visitor.owner)):
        return Picked(visitor.owner)
    sizes = Counter(() if single else (name for file in files for name in file.collections))
    labels = {
        _COLLECTION + name: f"{name} · collection of {count(sizes[name], 'file')}" for name in sorted(sizes)
    }
    labels |= {file.id: dotted(file.name, described(file)) for file in files}
    key, remembered = f"library-{scope}", visitor.visit.typed.get(f"library-{scope}", "").splitlines()
    still_there = [choice for choice in st.session_state.get(key, remembered) if choice in labels]
    if st.session_state.get(key) != still_there:
        st.session_state[key] = still_there
    icon = f":material/library_books: {len(still_there) or ''}"
    with st.popover(icon, help="Files from your library", key=f"{key}-menu") if folded else st.container():
        chosen = st.multiselect(
            "From your library",
            labels,
            format_func=labels.__getitem__,
            placeholder="Choose a file from your library"
            if single
            else "Choose files or a collection from your library",
            label_visibility="collapsed",
            max_selections=1 if single else None,
            width=360 if folded else "stretch",
            key=key,
        )
    choose(visitor.visit, scope, chosen)
    wanted = set(chosen)
    return Picked(
        visitor.owner, [f for f in files if wanted & {f.id, *(_COLLECTION + c for c in f.collections)}]
    )


def choose(visit: Visit, scope: str, file_ids: Iterable[str] = (), collection: str | None = None) -> None:
    """Sets what a picker starts with when its page is next opened."""
    visit.typed[f"library-{scope}"] = _COLLECTION + collection if collection else "\n".join(file_ids)


def described(file: LibraryFile) -> str:
    return dotted(
        file.company, file.form, file.period_end and f"{file.period_end.day} {file.period_end:%b %Y}"
    )
