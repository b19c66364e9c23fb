const table = (header, ...rows) => ({ rows, header, column: header.length - 1 });
const text = (text) => ({ mode: "text", text });

export const STARTERS = {
  Initials: table(
    ["Name", "Short name"],
    ["Ada Lovelace", "A. Lovelace"], ["Grace Hopper", "G. Hopper"], ["Alan Turing"], ["Haskell B. Curry"], ["Emmy Noether"],
  ),
  Dates: table(["Date", "In words"], ["2024-03-09", "9 March 2024"], ["1999-12-31"], ["2001-07-04"], ["2010-11-23"]),
  Amounts: table(["Price", "Plain"], ["$1,204.50", "1204.50"], ["$35.00", "35.00"], ["-$5,160.65"], ["$12,000.10"]),
  Totals: table(["Quantity", "Price", "Total"], ["2", "19.99", "39.98"], ["3", "4.50", "13.50"], ["6", "0.70"], ["12", "1.25"]),
  "File names": table(["File", "Stem"], ["report.pdf", "report"], ["photo.jpeg"], ["archive.tar.gz"]),
  "Sort downwards": table(["List", "Sorted"], ["[3, 1, 2]", "[3, 2, 1]"], ["[5, 9, 7, 9]", "[9, 9, 7, 5]"], ["[4, 8, 6]"]),
  "Last letters": text('f "abcde" 2 == "de"'),
  Palindromes: text('f "level" && f "noon" && f "x"\nnot (f "lever") && not (f "nylon")'),
  "Programs of a type": text("[a] -> [a]"),
};
