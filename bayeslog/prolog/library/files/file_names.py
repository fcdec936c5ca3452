"""Taking file names apart, and putting them together."""

import os

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import AtomicText, to_atomic_text
from bayeslog.prolog.library.stream_arguments import to_path
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.terms.types import Term, Var


def portable(path: str) -> str:
    return path.replace(os.sep, "/")


def with_extension(base: str, extension: str) -> str:
    suffix = extension if extension[:1] in ("", ".") else f".{extension}"
    return base if base.endswith(suffix) else base + suffix


@builtin("is_absolute_file_name(+File) is semidet")
def is_absolute_file_name(m: Machine, name: Term) -> bool:
    """True if File is a full path, which does not depend on the working folder.

    ?- is_absolute_file_name('data/a.pl').
    No
    """
    return os.path.isabs(to_path(name))


@builtin("file_base_name(+Path, -Name) is det")
def file_base_name(m: Machine, path: AtomicText, name: Term) -> bool:
    """True if Name is the last part of Path.

    ?- file_base_name('data/loans.csv', Name).
    Name = 'loans.csv'
    """
    return m.unify(name, os.path.basename(path.rstrip("/")))


@builtin("file_directory_name(+Path, -Folder) is det")
def file_directory_name(m: Machine, path: AtomicText, folder: Term) -> bool:
    """True if Folder is Path without its last part.

    ?- file_directory_name('data/loans.csv', Folder).
    Folder = data
    """
    return m.unify(folder, os.path.dirname(path.rstrip("/") or path[:1]) or os.curdir)


@builtin("directory_file_path(?Folder, ?Name, ?Path) is det")
def directory_file_path(m: Machine, folder: Term, name: Term, path: Term) -> bool:
    """True if Path leads to Name in Folder.

    ?- directory_file_path(data, 'loans.csv', Path).
    Path = 'data/loans.csv'
    """
    if type(folder) is Var or type(name) is Var:
        whole = to_atomic_text(path)
        return file_directory_name(m, whole, folder) and file_base_name(m, whole, name)
    return m.unify(path, portable(os.path.join(to_atomic_text(folder), to_atomic_text(name))))


@builtin("file_name_extension(?Base, ?Extension, ?Name) is semidet")
def file_name_extension(m: Machine, base: Term, extension: Term, name: Term) -> bool:
    """True if Name is Base with this Extension.

    ?- file_name_extension(Base, Extension, 'loans.csv').
    Base = loans
    Extension = csv
    """
    if type(name) is Var:
        return m.unify(name, with_extension(to_atomic_text(base), to_atomic_text(extension)))
    whole = to_atomic_text(name)
    stem, _, suffix = whole.rpartition(".") if "." in os.path.basename(whole) else (whole, "", "")
    if type(extension) is Var:
        return m.unify(extension, suffix) and m.unify(base, stem)
    return to_atomic_text(extension).removeprefix(".") == suffix and m.unify(base, stem)
