export const STARTERS = {
  Initials: { rows: [["Ada Lovelace", "A. Lovelace"], ["Grace Hopper", "G. Hopper"], ["Haskell B. Curry", ""]] },
  Dates: { rows: [["2024-03-09", "09/03/2024"], ["1999-12-31", "31/12/1999"], ["2001-07-04", ""]] },
  "Mail domain": { rows: [["ada@example.org", "example.org"], ["g.hopper@navy.example", "navy.example"], ["x@y.test", ""]] },
  "Two inputs": { rows: [["ab", "3", "ababab"], ["xyz", "2", "xyzxyz"], ["ha", "4", ""]] },
  "Sort downwards": { rows: [["[3, 1, 2]", "[3, 2, 1]"], ["[5, 9, 7, 9]", "[9, 9, 7, 5]"]] },
  "Last letters": { text: 'f "abcde" 2 == "de"' },
  Runs: { text: 'f "abbccc" == ["a", "bb", "ccc"]' },
  Palindromes: { text: 'f "level" && f "noon" && f "x"\n&& not (f "lever") && not (f "nylon")' },
  "Programs of a type": { text: "[a] -> [a]" },
};
