"""The parts of an xlsx archive: which are sheets, and what the others say about their cells.

Names are matched in any XML namespace, since Strict and Transitional workbooks differ in those.
"""

import io
import posixpath
import re
from collections.abc import Iterator, Mapping
from datetime import datetime
from functools import cached_property
from xml.etree.ElementTree import Element, fromstring
from xml.sax.saxutils import quoteattr
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from openpyxl.styles.numbers import BUILTIN_FORMATS, BUILTIN_FORMATS_REVERSE
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH

from synth.errors import InputError
from synth.formats.number_format import GENERAL, TEXT_FORMAT
from synth.formats.sheet import MAX_BYTES
from synth.formats.sheet_xml import Range

_TYPES = "[Content_Types].xml"
_MAIN_TYPES = {
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml",
    ".xlsm": "application/vnd.ms-excel.sheet.macroEnabled.main+xml",
}
_LAST_BUILTIN = 163
_FORMATS = {**BUILTIN_FORMATS, 44: r'_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)'}
"""openpyxl's own number 44 lacks its semicolons."""


class Parts:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self._archive = ZipFile(io.BytesIO(data))
        if sum(entry.file_size for entry in self._archive.infolist()) > MAX_BYTES:
            raise InputError(f"it unpacks to over the limit of {MAX_BYTES:,} bytes")
        [self.workbook] = self._linked("", "officeDocument").values()

    def text(self, part: str) -> str:
        return self._archive.read(part).decode()

    @cached_property
    def sheets(self) -> dict[str, str]:
        """The part of each worksheet, by its title."""
        parts = self._linked(self.workbook, "worksheet")
        return {
            sheet.attrib["name"]: parts[link]
            for sheet in self._root(self.workbook).iterfind(".//{*}sheet")
            for name, link in sheet.attrib.items()
            if name.endswith("}id") and link in parts
        }

    @cached_property
    def epoch(self) -> datetime:
        found = self._root(self.workbook).iterfind("{*}workbookPr")
        is_1904 = any(each.get("date1904") in ("1", "true") for each in found)
        return MAC_EPOCH if is_1904 else WINDOWS_EPOCH

    @cached_property
    def number_formats(self) -> dict[str, str]:
        """By the index of a style, as cells give it. Those that show plain values are left out."""
        codes = {}
        for root in map(self._root, self._linked(self.workbook, "styles").values()):
            known = _FORMATS | {
                int(each.attrib["numFmtId"]): each.get("formatCode", "")
                for each in root.iterfind("{*}numFmts/{*}numFmt")
            }
            for index, style in enumerate(root.iterfind("{*}cellXfs/{*}xf")):
                codes[str(index)] = known.get(int(style.get("numFmtId", 0)), "")
        return {at: code for at, code in codes.items() if code.lower() not in ("", "general", "@")}

    def add_style(self, code: str, changed: dict[str, str]) -> str | None:
        """The index of a new style with that number format, or None if it needs or can have none.

        `changed` holds the new text of parts, and gains that of the styles.
        """
        part = next(iter(self._linked(self.workbook, "styles").values()), None)
        if part is None or code in ("", GENERAL, TEXT_FORMAT):
            return None
        xml = changed.get(part) or self.text(part)
        root = fromstring(xml)
        if not (index := len(root.findall("{*}cellXfs/{*}xf"))):
            return None
        declared = [int(each.attrib["numFmtId"]) for each in root.iterfind("{*}numFmts/{*}numFmt")]
        if (number := BUILTIN_FORMATS_REVERSE.get(code)) is None:
            number = 1 + max([_LAST_BUILTIN, *declared])
            if root.find("{*}numFmts") is None:
                xml = re.sub(r"<((?:\w+:)?)styleSheet\b[^>]*>", r"\g<0><\1numFmts/>", xml, count=1)
            new = f'numFmt numFmtId="{number}" formatCode={quoteattr(code)}'
            xml = _appended(xml, "numFmts", new, len(declared))
        new = f'xf numFmtId="{number}" fontId="0" fillId="0" borderId="0" applyNumberFormat="1"'
        changed[part] = _appended(xml, "cellXfs", new, index)
        return str(index)

    def totals_rows(self, sheet: str) -> Iterator[Range]:
        """Of the tables that are declared on a sheet."""
        for table in map(self._root, self._linked(sheet, "table").values()):
            if count := int(table.get("totalsRowCount", 0)):
                cells = Range.parse(table.attrib["ref"])
                yield Range(cells.rows[-count:], cells.columns)

    def saved(self, changed: Mapping[str, str]) -> bytes:
        """The archive again, with new text for some parts. Undated, so that it is reproducible."""
        saved = io.BytesIO()
        with ZipFile(saved, "w") as new:
            for name in self._archive.namelist():
                data = changed[name] if name in changed else self._archive.read(name)
                new.writestr(ZipInfo(name), data, ZIP_DEFLATED, compresslevel=3)
        return saved.getvalue()

    def saved_as(self, suffix: str) -> bytes:
        """Excel opens a workbook only if its name agrees with the type that it declares."""
        types = self.text(_TYPES)
        if suffix not in _MAIN_TYPES or _MAIN_TYPES[suffix] in types:
            return self.data
        if self._linked(self.workbook, "vbaProject"):
            raise InputError("the workbook has macros, so its name must end in .xlsm")
        pattern = "|".join(map(re.escape, _MAIN_TYPES.values()))
        return self.saved({_TYPES: re.sub(pattern, _MAIN_TYPES[suffix], types)})

    def _root(self, part: str) -> Element:
        return fromstring(self._archive.read(part))

    def _linked(self, part: str, kind: str) -> dict[str, str]:
        """The parts of one kind that a part refers to, by the id of the link."""
        folder, name = posixpath.split(part)
        links = posixpath.join(folder, "_rels", f"{name}.rels")
        return {
            link.attrib["Id"]: posixpath.normpath(
                posixpath.join("/", folder, link.attrib["Target"])
            ).lstrip("/")
            for link in (self._root(links) if links in self._archive.namelist() else ())
            if link.get("Type", "").endswith(f"/{kind}")
        }


def _appended(xml: str, name: str, element: str, count: int) -> str:
    """With one more `element`, given without its brackets, in the list that has `count` of them."""

    def longer(found: re.Match[str]) -> str:
        prefix, content = found.groups("")
        return f'<{prefix}{name} count="{count + 1}">{content}<{prefix}{element}/></{prefix}{name}>'

    return re.sub(rf"(?s)<((?:\w+:)?){name}\b[^>]*?(?:/>|>(.*?)</\1{name}>)", longer, xml, count=1)
