"""Files and folders."""

import os
import re
from pathlib import Path

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import AtomicText, to_atom, to_atomic_text, to_items
from bayeslog.prolog.library.files.file_names import portable, with_extension
from bayeslog.prolog.library.files.streams import open_file
from bayeslog.prolog.library.options import Options
from bayeslog.prolog.library.stream_arguments import (
    FileName,
    file_errors,
    located,
    to_file,
    to_path,
)
from bayeslog.prolog.loader.search_paths import is_aliased, names_for
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.terms.errors import existence_error
from bayeslog.prolog.terms.types import NIL, Term, deref, fresh, make_list

_ACCESS = {"read": os.R_OK, "write": os.W_OK, "append": os.W_OK, "execute": os.X_OK}
_ACCESS_MODES = (*_ACCESS, "exist", "none")


@builtin("exists_file(+File) is semidet")
def exists_file(m: Machine, name: FileName) -> bool:
    """True if File exists and is no folder.

    ?- exists_file('missing.txt').
    No
    """
    return os.path.isfile(name)


@builtin("exists_directory(+Folder) is semidet")
def exists_directory(m: Machine, name: FileName) -> bool:
    """True if Folder exists and is a folder.

    ?- exists_directory('.').
    Yes
    """
    return os.path.isdir(name)


@builtin("access_file(+File, +Mode) is semidet")
def access_file(m: Machine, name: FileName, mode: Term) -> bool:
    """True if File allows this Mode: `read`, `write`, `append`, `execute`, `exist` or `none`.

    ?- access_file('new.txt', write).
    Yes
    """
    options = Options(make_list([("access", mode)]), "io_mode")
    return _allows(name, options.atom("access", "", _ACCESS_MODES))


def _allows(name: str, mode: str) -> bool:
    if mode in ("write", "append") and not os.path.exists(name):
        name = os.path.dirname(name) or os.curdir
    return mode == "none" or os.access(name, _ACCESS.get(mode, os.F_OK))


@builtin("size_file(+File, -Bytes) is det")
def size_file(m: Machine, name: FileName, size: Term) -> bool:
    """True if File is this many bytes long.

    ?- tell('a.txt'), write(hello), told, size_file('a.txt', N).
    N = 5
    """
    with file_errors("size", "file", name):
        return m.unify(size, os.path.getsize(name))


@builtin("time_file(+File, -Time) is det")
def time_file(m: Machine, name: FileName, time: Term) -> bool:
    """True if File was last changed at Time, in seconds as get_time/1 counts them.

    ?- time_file('.', _T), _T > 0.
    Yes
    """
    with file_errors("time", "file", name):
        return m.unify(time, os.path.getmtime(name))


@builtin("delete_file(+File) is det")
def delete_file(m: Machine, name: FileName) -> None:
    """Removes File.

    ?- tell('a.txt'), told, delete_file('a.txt'), exists_file('a.txt').
    No
    """
    with file_errors("delete", "file", name):
        os.remove(name)


@builtin("rename_file(+Old, +New) is det")
def rename_file(m: Machine, old: FileName, new: FileName) -> None:
    """Gives a file a new name, replacing any file that has it.

    ?- tell('a.txt'), told, rename_file('a.txt', 'b.txt'), exists_file('b.txt').
    Yes
    """
    with file_errors("rename", "file", new if os.path.lexists(old) else old):
        os.replace(old, new)


@builtin("make_directory(+Folder) is det")
def make_directory(m: Machine, name: FileName) -> None:
    """Makes a new folder.

    ?- make_directory(results), exists_directory(results).
    Yes
    """
    with file_errors("create", "directory", name):
        os.mkdir(name)


@builtin("delete_directory(+Folder) is det")
def delete_directory(m: Machine, name: FileName) -> None:
    """Removes an empty folder.

    ?- make_directory(scratch), delete_directory(scratch), exists_directory(scratch).
    No
    """
    with file_errors("delete", "directory", name):
        os.rmdir(name)


@builtin("directory_files(+Folder, -Names) is det")
def directory_files(m: Machine, name: FileName, names: Term) -> bool:
    """True if Names are `.`, `..` and the names of what Folder holds, in order.

    ?- make_directory(data), tell('data/a.txt'), told, directory_files(data, Names).
    Names = ['.', .., 'a.txt']
    """
    with file_errors("read", "file", name):
        return m.unify(names, make_list([".", "..", *sorted(os.listdir(name))]))


@builtin("expand_file_name(+Pattern, -Files) is det")
def expand_file_name(m: Machine, spec: Term, names: Term) -> bool:
    """True if Files are those that fit a Pattern with `*`, `?`, `[...]` or `{a,b}`, in order.

    ?- tell('a.tsv'), told, expand_file_name('*.tsv', Files).
    Files = ['a.tsv']
    """
    import glob

    found = {pattern := to_path(spec)}
    if (patterns := _without_braces(pattern)) != [glob.escape(pattern)]:
        found = {name for each in patterns for name in glob.glob(each, root_dir=m.engine.folder)}
    return m.unify(names, make_list(map(portable, sorted(found))))


def _without_braces(pattern: str) -> list[str]:
    if not (braces := re.search(r"\{([^{}]*)\}", pattern)):
        return [pattern]
    start, end = pattern[: braces.start()], pattern[braces.end() :]
    return [each for part in braces[1].split(",") for each in _without_braces(start + part + end)]


@builtin("working_directory(-Old, +New) is det")
def working_directory(m: Machine, old: Term, new: Term) -> bool:
    """Changes this session's working folder. Give one variable twice to just ask.

    ?- working_directory(_Here, _Here), exists_directory(_Here).
    Yes
    """
    with file_errors("read", "directory", os.curdir):
        if not m.unify(old, portable(os.path.join(m.engine.folder.absolute(), ""))):
            return False
    name = located(m, to_path(deref(new)) or os.curdir)
    with file_errors("chdir", "directory", name):
        os.stat(os.path.join(name, os.curdir))  # Raises unless it is a folder that may be entered.
        m.engine.folder = Path(name).resolve()
    return True


@builtin("cd(+Folder) is det")
def cd(m: Machine, folder: Term) -> bool:
    """Makes Folder the working folder, where files are looked for.

    ?- cd('.').
    Yes
    """
    return working_directory(m, fresh(), folder)


@builtin("pwd is det")
def pwd(m: Machine) -> None:
    """Prints the working folder.

    ?- with_output_to(atom(_Line), pwd), sub_atom(_Line, _, _, _, /).
    Yes
    """
    with file_errors("read", "directory", os.curdir):
        m.engine.streams.write(f"{portable(str(m.engine.folder.absolute()))}\n")


@builtin("ls is det")
@builtin("ls(+Folder) is det")
def ls(m: Machine, name: FileName = "") -> None:
    """Prints the names of what Folder, or the working folder, holds.

    ?- make_directory(data), ls.
    data/
    """
    name = name or str(m.engine.folder)
    with file_errors("read", "directory", name):
        for each in sorted(os.listdir(name)):
            if not each.startswith("."):
                m.engine.streams.write(each + "/" * os.path.isdir(os.path.join(name, each)) + "\n")


@builtin("absolute_file_name(+File, -Absolute) is det")
@builtin("absolute_file_name(+File, -Absolute, +Options) is semidet")
def absolute_file_name(m: Machine, spec: Term, result: Term, option_list: Term = NIL) -> bool:
    """True if Absolute is the full path of File. The options are relative_to(Folder),
    extensions(List), file_type(prolog), file_type(directory), access(Mode) and file_errors(fail).

    ?- absolute_file_name('data/../a.pl', _Path), file_base_name(_Path, Name).
    Name = 'a.pl'
    """
    options = Options(option_list, "absolute_file_name_option")
    if options.get("solutions") == "all":
        options.refuse("solutions")
    mode = options.atom("access", "none", _ACCESS_MODES)
    wants_folder = options.atom("file_type", "") == "directory"
    names = names_for(m.engine, spec) if is_aliased(spec) else [to_path(spec)]
    for path in (each for name in names for each in _candidates(m, name, options)):
        is_right_kind = os.path.isdir(path) == wants_folder or (mode == "none" and not wants_folder)
        if is_right_kind and _allows(path, mode):
            return m.unify(result, portable(path))
    if options.atom("file_errors", "error", ("error", "fail")) == "fail":
        return False
    raise existence_error("source_sink", spec)


def _candidates(m: Machine, name: str, options: Options) -> list[str]:
    folder = to_file(m, options.get("relative_to", os.curdir))
    if os.path.isfile(folder):
        folder = os.path.dirname(folder)
    extensions = list(map(to_atomic_text, to_items(options.get("extensions", NIL))))
    if options.atom("file_type", "") in ("prolog", "source"):
        extensions += ["pl", ""]
    with file_errors("read", "directory", folder):
        path = os.path.abspath(os.path.join(folder, name))
    return [to_path(with_extension(path, extension)) for extension in extensions or [""]]


@builtin("tmp_file(+Hint, -File) is det")
def tmp_file(m: Machine, hint: AtomicText, name: Term) -> bool:
    """Gives a new name in the temporary folder. It does not make the file.

    ?- tmp_file(scores, _File), exists_file(_File).
    No
    """
    import tempfile

    base = f"bayeslog_{hint}_{os.urandom(8).hex()}"
    return m.unify(name, portable(os.path.join(tempfile.gettempdir(), base)))


@builtin("tmp_file_stream(+Encoding, -File, -Stream) is det")
def tmp_file_stream(m: Machine, encoding: Term, name: Term, stream: Term) -> bool:
    """Opens a new temporary file for writing. Encoding is `text`, `binary` or one of open/4's.

    ?- tmp_file_stream(text, _File, _S), write(_S, hi), close(_S), size_file(_File, N),
       delete_file(_File).
    N = 2
    """
    option = ("type" if to_atom(encoding) == "binary" else "encoding", encoding)
    return tmp_file(m, "", name) and open_file(m, deref(name), "write", stream, make_list([option]))
