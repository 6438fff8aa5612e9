"""Checks the Japanese catalogue against the source.

usage: catalogue.py [FOLDER...]          report what is missing, stale, mismatched or outside the catalogue
       catalogue.py --todo FOLDER...     list the ids that have no translation, numbered
       catalogue.py --fill FOLDER...     read lines of `NUMBER translation` for that list, and rewrite the PO files

A room is one folder without its subfolders, and core/base has api/locale/ja/core-base.po.
"""
import functools
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LOCALE = ROOT / 'api/locale/ja'
HEADER = 'msgid ""\nmsgstr ""\n"Language: ja\\n"\n"Content-Type: text/plain; charset=UTF-8\\n"\n'
CONVERSION = re.compile(r'%%|%(?:(\d+)\$)?([-+#0-9.*]*[hljzt]*[diuxXcsefgEG])')
TWO_WORDS = re.compile(r"(?<![\w./-])[A-Za-z][a-z]*[,;:]? [a-z]{2,}\b|%s(?:'s)? [a-z]{2,} ")
FIRST_BRANCH = re.compile(r'(?<=\s)\?(?:\s+"(?:[^"\\\n]|\\.)*")+(?=\s+:)')
SQL = re.compile(r'\b(SELECT|INSERT|UPDATE|DELETE|CREATE|ALTER|DROP|PRAGMA|WHERE|FROM|SET|AND|ORDER BY|NOT NULL)\b')
FOR_OPERATORS = {'server/routes/monitoring.c', 'server/system/metrics.c'}  # the help lines of /metrics
SCRIPT = re.compile(r'\w\(|[{}]| [-+=]?= ')  # what the importer of RPG Maker projects writes into a scenario
PROTOCOL = re.compile(r'^event: |^default-src |; charset=')


def sources() -> list[Path]:
    return sorted(path for top in ('core', 'api', 'server') for path in (ROOT / top).rglob('*.[ch]'))


@functools.cache
def keywords() -> list[str]:
    """Every function that is declared to be like printf takes an id, as does a macro that ends in a call of one."""
    text = '\n'.join(path.read_text() for path in sources()).replace('\\\n', ' ')
    found = dict(re.findall(r'(\w+)\([^()]*\.\.\.\)\s*__attribute__\(\(format\(printf, (\d+)', text))
    found.update((name, at) for at, name in re.findall(r'format\(printf, (\d+), \d+\)\)\)[\s\w*]+?(\w+)\(', text))
    del found['tb_format'], found['tb_rpg_code']
    for name, before, body in re.findall(r'#define (\w+)\(([^()]*)\.\.\.\)(.*)', text):
        if any(f'{known}(' in body for known in found):
            found[name] = str(before.count(',') + 1)
    return [f'--keyword={name}:{at}' for name, at in {**found, 'TB_PHRASE': '1'}.items()]


def entries(po: str) -> list[tuple[str, str, list[str]]]:
    """Each entry's id, translation and places."""
    def joined(lines: str) -> str:
        return ''.join(re.sub(r'\\(.)', lambda m: {'n': '\n', 't': '\t', 'r': '\r'}.get(m[1], m[1]), line[1:-1])
                       for line in lines.strip().split('\n'))
    found = re.findall(r'((?:^#.*\n)*)^msgid ((?:".*"\n)+)msgstr ((?:".*"\n)+)', po, re.M)
    return [(joined(key), joined(text), re.findall(r'\S+:\d+', notes)) for notes, key, text in found if joined(key)]


def extract(room: str, options: list[str]) -> dict[str, list[str]]:
    """Of `a ? "one" : "two"` xgettext takes only the first, so it is run again with that one left out."""
    found = run_xgettext(room, options, lambda text: text)
    rest = run_xgettext(room, options, lambda text: FIRST_BRANCH.sub(lambda m: '?' + '\n' * m[0].count('\n'), text))
    return {key: found.get(key, []) + rest.get(key, []) for key in found | rest}


def run_xgettext(room: str, options: list[str], change: Callable[[str], str]) -> dict[str, list[str]]:
    files = sorted(str(path.relative_to(ROOT)) for path in (ROOT / room).glob('*.[ch]'))
    if not files:
        return {}
    with tempfile.TemporaryDirectory() as copy:
        Path(copy, room).mkdir(parents=True)
        for name in files:  # xgettext refuses a literal whose escapes are not UTF-8
            Path(copy, name).write_text(re.sub(r'\\x[0-9A-Fa-f]{2}', '?', change((ROOT / name).read_text())))
        po = subprocess.run(['xgettext', '-LC', '--from-code=UTF-8', '--no-wrap', '-k', '-o-', *options, *files],
                            cwd=copy, check=True, capture_output=True).stdout.decode()
    return {key: places for key, _, places in entries(po)}


def ids_of(room: str) -> list[str]:
    if room == 'examples':
        scenarios = [json.loads(path.read_text()).get('scenario', {}) for path in sorted(ROOT.glob('examples/*.json'))]
        return list(dict.fromkeys(each[key] for each in scenarios for key in ('name', 'description') if key in each))
    return [key for key in extract(room, keywords()) if re.search('[A-Za-z]', CONVERSION.sub('', key))]


def po_of(room: str) -> Path:
    return LOCALE / (room.replace('/', '-') + '.po')


def translations_of(room: str) -> dict[str, str]:
    return {key: text for key, text, _ in entries(po_of(room).read_text()) if text} if po_of(room).exists() else {}


def arguments_of(text: str) -> list[tuple[int, str]]:
    found = [match for match in CONVERSION.finditer(text) if match[2]]
    return sorted((int(match[1] or i + 1), match[2]) for i, match in enumerate(found))


def bypasses(room: str) -> list[str]:
    """Literals that read as English and are no id. A line that holds one on purpose says `not a message`."""
    if room == 'examples':
        return []
    ids, found = extract(room, keywords()), []
    for text, places in extract(room, ['--extract-all', *keywords()]).items():
        if not TWO_WORDS.search(text) or SQL.search(text) or PROTOCOL.search(text):
            continue
        if room.startswith('api/rpg_maker') and SCRIPT.search(text):
            continue
        for place in sorted(set(places) - set(ids.get(text, []))):
            name, line = place.split(':')
            near = (ROOT / name).read_text().split('\n')[max(int(line) - 2, 0):int(line)]
            if name not in FOR_OPERATORS and not re.search(r'not a message|tb_log\w*\(|_assert', ' '.join(near)):
                found.append(f'{place}: outside the catalogue: {text!r}')
    return found


def faults(room: str) -> list[str]:
    ids, known = ids_of(room), translations_of(room)
    found = [f'{room}: missing: {key!r}' for key in ids if key not in known]
    found += [f'{room}: stale: {key!r}' for key in known if key not in ids]
    found += [f'{room}: use %lld in place of a PRI macro: {key!r}' for key in ids if '%<PRI' in key]
    found += [f'{room}: mismatched: {key!r} and {text!r}' for key, text in known.items()
              if arguments_of(key) != arguments_of(text)]
    return found + bypasses(room)


def rooms() -> list[str]:
    """Every folder of source, whether or not it has a PO file, and every PO file's, whether or not it has source."""
    folders = {path.parent.relative_to(ROOT).as_posix() for path in sources()}
    return sorted({'examples', *folders, *(path.stem.replace('-', '/') for path in LOCALE.glob('*.po'))})


def untranslated(chosen: list[str]) -> list[str]:
    """Leaves out what another room has translated, which --fill copies."""
    known = {key for room in rooms() for key in translations_of(room)}
    return list(dict.fromkeys(key for room in chosen for key in ids_of(room) if key not in known))


def fill(chosen: list[str], lines: list[str]) -> None:
    wanted = untranslated(chosen)
    known = {key: text for room in rooms() + chosen for key, text in translations_of(room).items()}
    for number, text in (line.split(' ', 1) for line in lines if line):
        known[wanted[int(number) - 1]] = text.replace('\\n', '\n')
    for room in chosen:
        pairs = [[json.dumps(text, ensure_ascii=False) for text in (key, known.get(key, ''))] for key in ids_of(room)]
        po_of(room).write_text(HEADER + ''.join(f'\nmsgid {key}\nmsgstr {text}\n' for key, text in pairs))


def main(words: list[str]) -> int:
    chosen = [word.rstrip('/') for word in words if not word.startswith('--')] or rooms()
    if '--todo' in words:
        for number, key in enumerate(untranslated(chosen), 1):
            print(number, key.replace('\n', '\\n'))
        return 0
    if '--fill' in words:
        fill(chosen, sys.stdin.read().split('\n'))
    found = [fault for room in chosen for fault in faults(room)]
    print('\n'.join(found + [f'faults: {len(found)}']))
    return bool(found)


if __name__ == '__main__':
    sys.exit(main(sys.argv[1:]))
