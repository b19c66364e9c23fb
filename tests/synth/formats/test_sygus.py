import shutil
import subprocess
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import synth
from synth.formats import sygus
from synth.formats.sygus.syntax import constant, literal, read, write
from synth.formats.sygus.theory import sort_of, translate
from synth.lang.evaluate import evaluate


def problem(grammar, *examples, head="((x String)) String", before=""):
    constraints = (f"(= (f {' '.join(row[:-1])}) {row[-1]})" for row in examples)
    commands = " ".join(f"(constraint {each})" for each in constraints)
    return sygus.loads(f"{before} (synth-fun f {head} {grammar}) {commands}")


def solved(problem):
    answer = problem.solve()
    assert problem.allows(answer.body)
    assert problem.spec.accepts(answer.program)
    return write(answer.body)


def test_each_version_is_answered_in_its_own_words():
    examples = [('"abc"', '"2"'), ('""', '""'), ('"abcdefg"', '"6"')]
    rules = "((S String (({} I))) (I Int ({} (+ I I) (str.len T))) (T String (x)))"
    one = solved(problem(rules.format("int.to.str", "-1"), *examples))
    declared = "((S String) (I Int) (T String))"
    two = solved(problem(declared + rules.format("str.from_int", "(- 1)"), *examples))
    assert one in ("(int.to.str (+ -1 (str.len x)))", "(int.to.str (+ (str.len x) -1))")
    assert two == one.replace("int.to.str", "str.from_int").replace("-1", "(- 1)")


def test_several_non_terminals_of_one_sort():
    grammar = '((S String (x (str.++ D S))) (D String ("<" ">")))'
    assert solved(problem(grammar, ('"a"', '"<>a"'))) == '(str.++ "<" (str.++ ">" x))'
    with pytest.raises(synth.NotFound):
        problem(grammar, ('"a"', '"a>"')).solve(effort=20_000)


def test_nested_productions_and_macros():
    grammar = '((S String ("" (str.++ "(" S x ")") (twice S))))'
    macro = "(define-fun twice ((s String)) String (str.++ s s))"
    found = solved(problem(grammar, ('"a"', '"(a)(a)"'), before=macro))
    assert found == '(twice (str.++ "(" "" x ")"))'


def test_a_parameter_that_the_grammar_leaves_out_is_not_used():
    head, grammar = "((x String) (y String)) String", "((S String (y (str.at S I))) (I Int (0)))"
    assert solved(problem(grammar, ('"a"', '"ab"', '"a"'), head=head)) == "(str.at y 0)"


@pytest.mark.parametrize(
    "grammar", ["", "((S String ((Variable String) (str.++ (Constant String) S))))"]
)
def test_constants_come_from_the_examples(grammar):
    found = problem(grammar, ('"Ann"', '"Dr. Ann"'), ('"Bo"', '"Dr. Bo"'))
    assert solved(found) == '(str.++ "Dr. " x)'
    assert found.allows(read('(str.++ "any" x)')[0])


@pytest.mark.parametrize(
    ("grammar", "expected"),
    [
        ("", "(+ x 1037)"),
        ("((S Int)) ((S Int (x (Constant Int) (+ S S))))", "(+ x 1037)"),
        ("((S Int)) ((S Int (x (- S (Constant Int)))))", "(- x (- 1037))"),
        ("((S Int) (C Int)) ((S Int (x (+ C S))) (C Int ((Constant Int))))", "(+ 1037 x)"),
        ("((S Int)) ((S Int ((+ (* (Constant Int) x) (Constant Int)))))", "(+ (* 1 x) 1037)"),
    ],
)
def test_any_constant_is_deduced(grammar, expected):
    examples = ("1", "1038"), ("5", "1042")
    found = problem(grammar, *examples, head="((x Int)) Int", before="(set-logic LIA)")
    assert solved(found) == expected


@pytest.mark.parametrize(
    ("logic", "body", "allowed"),
    [
        ("LIA", "(* 2 x)", True),
        ("PBE_LIA", "(ite (<= 0 x 9) (mod (abs x) 2) (* x (- 3) k))", True),
        ("LIA", "(let ((y (+ x 1)) (c 2)) (* c y))", True),
        ("LIA", "(let ((k x)) (* k x))", False),
        ("LIA", "(* x x)", False),
        ("LIA", "(div 2 x)", False),
        ("LIA", "(str.len (str.from_int x))", False),
        ("LIA", '(ite (= "a" "b") x 0)', False),
        ("NIA", "(* x x)", True),
        ("S", "(str.len (str.from_int x))", True),
        ("S", "(+ x 1)", False),
        ("SLIA", "(+ x (str.to_code (_ char #x41)))", True),
        ("ALL", "(* x (str.len (int.to.str x)))", True),
    ],
)
def test_with_no_grammar_the_logic_decides(logic, body, allowed):
    before = f"(set-logic {logic}) (define-fun k () Int 7)"
    found = problem("", ("1", "2"), head="((x Int)) Int", before=before)
    assert found.allows(found.read_answer(body).body) == allowed


def test_the_search_keeps_to_the_logic():
    def search(logic, *examples):
        return solved(problem("", *examples, head="((x Int)) Int", before=f"(set-logic {logic})"))

    digits = ("7", "1"), ("5000", "4"), ("42", "2"), ("613", "3")
    assert search("SLIA", *digits) == "(str.len (str.from_int x))"
    assert "str" not in search("LIA", *digits)
    squares = ("3", "9"), ("7", "49"), ("10", "100")
    assert search("NIA", *squares) == "(* x x)" != search("LIA", *squares)


def test_the_start_is_the_first_in_version_2_and_start_in_version_1():
    rules = '((First String ((str.++ Start "!"))) (Start String (x)))'
    assert problem(rules, ('"a"', '"a"')).allows("x")
    assert not problem(f"((First String) (Start String)) {rules}", ('"a"', '"a"')).allows("x")


def test_shorthands_and_annotations_in_a_grammar():
    grammar = '((S String ((! (_ char #x41) :weight 2) "B" (ite (<= 0 char 9) S S))))'
    examples = ("5", '"A"'), ("10", '"B"'), ("(- 1)", '"B"')
    found = problem(grammar, *examples, head="((char Int)) String")
    assert solved(found) == '(ite (<= 0 char 9) (_ char #x41) "B")'
    assert found.allows('"A"')


def test_constraints_may_compute_their_constants():
    found = sygus.loads("""(define-fun k () Int 7) (define-fun twice ((n Int)) Int (* 2 n))
        (synth-fun f ((n Int)) Int) (constraint (< 0 k 9))
        (constraint (! (= (f k) (! (twice k) :named big)) :named first))
        (constraint (= (f 1) big (f 2))) (constraint (let ((a (+ k 1))) (= (f a) a)))""")
    assert found.rows == ((7, 14), (1, 14), (2, 14), (8, 8))


def test_constraints_in_every_form():
    found = sygus.loads("""(synth-fun p ((n Int)) Bool) ; a comment (
        (constraint (and (p 1) (not (p (- 2))))) (constraint (= false (p -3)))""")
    assert found.rows == ((1, True), (-2, False), (-3, False))


def test_escapes():
    assert constant(r'"a""b\u{48}\u00e9\n\u{110000}"') == 'a"bHé\\n\\u{110000}'


@given(
    st.text(st.characters(max_codepoint=0x2FFFF) | st.sampled_from('"\\u{41}'))
    | st.integers(-99, 99)
)
def test_literals_read_back(value):
    assert constant(read(write(literal(value)))[0]) == value


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(set-logic BV)", "bit-vector"),
        ("(synth-fun f ((x (_ BitVec 8))) Int)", "bit-vector"),
        ("(synth-fun f ((x Real)) Real)", "over Real"),
        ("\n(synth-inv inv ((x Int)))", "line 2: invariant synthesis"),
        ("(synth-fun f () Int) (synth-fun g () Int)", "several functions"),
        ("(synth-fun f ((x Int)) Int) (constraint (>= (f x) x))", "logical specifications"),
        ('(synth-fun f ((x Int)) Int) (constraint (= (f "a") 1))', "does not fit the sorts"),
        ("(synth-fun f () Int ((I Int ((str.lem I))))) (constraint (= f 1))", "mean 'str.len'"),
        ('(synth-fun f () Int ((I Int ("a")))) (constraint (= f 1))', "not of the sort of I"),
        ("(synth-fun f () Int", "parenthesis is not closed"),
        ('(constraint "a)', "quote is not closed"),
        ("(" * 500 + ")" * 500, "nested"),
        ("", "no .synth-fun"),
        ('(set-logic LIA) (synth-fun f () String) (constraint (= f ""))', "has no sort String"),
        ("(synth-fun f () Int ((A Int)) ((B Int (1)))) (constraint (= f 1))", "declared names"),
        ("(synth-fun f () Int) (declare-var x Int) (constraint (= f x))", "logical specif"),
        ("(synth-fun f () Int) (constraint (= f (div 1 0)))", "divides by zero"),
        ("(synth-fun f () Int) (constraint (< 1 0))", "never true"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(synth.InputError, match=message):
        sygus.loads(text)


@pytest.mark.skipif(shutil.which("cvc5") is None, reason="cvc5 is not installed")
def test_operators_agree_with_cvc5():
    s, n = ["", "a", "aba", "07", "-1", "é"], [-3, -1, 0, 1, 3, 4]
    operands = {
        "str.substr": (s, n, n), "str.at": (s, n), "str.indexof": (s, s, n),
        "str.replace": (s, s, s), "str.replace_all": (s, s, s), "str.contains": (s, s),
        "str.prefixof": (s, s), "str.suffixof": (s, s), "str.<": (s, s), "str.to_int": (s,),
        "str.from_int": (n,), "str.to_code": (s,), "str.from_code": (n,), "str.is_digit": (s,),
        "div": (n, [-2, 2]), "mod": (n, [-2, 2]), "-": (n, n, n),
        "<=": (n, n, n), "=": (n, n, n), "distinct": (n, n, n), "=>": ([False, True],) * 3,
    }  # fmt: skip
    claims = []
    for name, choices in operands.items():
        for values in product(*choices):
            call = (name, *map(literal, values))
            term, sort = translate(call, {}, {})
            value = evaluate(term, sort)
            assert sort_of(value) == sort
            claims.append(write(("=", call, literal(value))))
    query = f"(set-logic ALL) (assert (not (and {' '.join(claims)}))) (check-sat)"
    done = subprocess.run(["cvc5", "--lang=smt2"], input=query, capture_output=True, text=True)
    assert done.stdout.strip() == "unsat"


def test_both_versions_of_the_public_problems_agree(shared):
    paths = sorted((shared / "data/sygus/v1").glob("*.sl"))[::8]
    assert paths
    for path in paths:
        one, two = sygus.load(path), sygus.load(path.parents[1] / "v2" / path.name)
        assert (one.rows, one.grammar.library) == (two.rows, two.grammar.library)
