"""Pasting cells, in the forms that spreadsheets put on the clipboard."""

from html import escape

from playwright.sync_api import expect

# Each program's HTML, with the form of a row and of a cell.
EXCEL = (
    "<table border=0><!--StartFragment-->{}"
    "<![if supportMisalignedColumns]><tr height=0 style='display:none'><td></td></tr><![endif]>"
    "</table>",
    "<tr height=20 style='height:15.0pt'>{}</tr>",
    "<td class=xl65>{}</td>",
)
SHEETS = (
    "<google-sheets-html-origin><table><tbody>{}</tbody></table>",
    '<tr style="height:21px;">{}</tr>',
    "<td>{}</td>",
)
LIBREOFFICE = ('<table cellspacing="0">{}</table>', "\t<tr>\n{}</tr>", '<td align="left">{}</td>')

# The program, its plain text, and the cells.
CLIPBOARDS = [
    (EXCEL, 'a\t"x\n""y"""\r\nb\t5" nail\r\n', [["a", 'x\n"y"'], ["b", '5" nail']]),
    (EXCEL, "a\t\r\nc\t\r\n", [["a", ""], ["c", ""]]),
    (EXCEL, '"a\nb"\r\nc\r\n', [["a\nb"], ["c"]]),
    (EXCEL, '"A\t"B\r\n', [['"A', '"B']]),
    (SHEETS, '"one\ntwo"\t1\n"Al" Y\t2', [["one\ntwo", "1"], ['"Al" Y', "2"]]),
    (LIBREOFFICE, '"a"\tb c\n\td\n', [['"a"', "b c"], ["", "d"]]),
    (LIBREOFFICE, '"open\tshut"\n', [['"open', 'shut"']]),
    (LIBREOFFICE, '"a\nb\nc"\n', [['"a'], ["b"], ['c"']]),
    (LIBREOFFICE, "a\nb", [["a\nb"]]),
    (None, '"a\t1\nb\t2\n', [['"a', "1"], ["b", "2"]]),
    (None, '"a\t1\nb"\t2\n', [['"a', "1"], ['b"', "2"]]),
    (None, 'a\t"b\tc"\nd\te', [["a", "b\tc"], ["d", "e"]]),
]
PASTE = """([text, html]) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    clipboardData.setData("text/html", html);
    const event = new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true });
    document.activeElement.dispatchEvent(event);
    const cells = (row) => [...row.querySelectorAll("textarea")].map((field) => field.value);
    return [...document.querySelectorAll("#body [role=row]")].map(cells);
}"""
"""Gives the table as it is at once, before any cell is filled."""


def html_of(program, cells):
    table, row, cell = program
    rows = ("".join(cell.format(escape(c).replace("\n", "<br>")) for c in each) for each in cells)
    return table.format("".join(map(row.format, rows)))


def test_clipboards_are_read_as_spreadsheets_write_them(user, page):
    for program, text, cells in CLIPBOARDS:
        rows = page.evaluate(PASTE, [text, html_of(program, cells) if program else ""])
        assert [row[: len(cells[0])] for row in rows if any(row)] == cells, text
        user.button("Clear").click()


def test_each_pasted_cell_has_its_place(user, page):
    user.paste("2\t19.99\r\n3\t4.50\r\n6\t0.70\r\n")
    expect(user.cell("Output", 1)).to_be_focused()
    user.paste("39.98\r\n13.50\r\n")
    expect(user.cell("Output", 3)).to_have_value("4.20")
    user.button("Clear").click()
    wide = [[f"{letter}{row}" for letter in "abcdefghijklmn"] for row in (1, 2)]
    user.paste("\n".join(map("\t".join, wide)))
    expect(user.cell("Output", 1)).to_be_focused()
    assert user.grid() == [[*row, ""] for row in wide]
    user.button("Clear").click()
    user.paste("Name\tBorn\nAda L\t1815\nAlan T\t1912")
    expect(user.cell("Born", 2)).to_have_value("1912")
    user.button("There is no header").click()
    expect(user.cell("Input 2", 1)).to_have_value("Born")
    user.button("Clear").click()
    user.paste("Full name\nAda Lovelace\nAlan Turing")
    expect(user.cell("Full name", 1)).to_have_value("Ada Lovelace")
    user.button("Clear").click()
    user.paste('Name,Town\n"Lovelace, A",London\n')
    expect(user.cell("Name", 2)).to_have_value("Lovelace, A")
