use super::*;

const PLENTY: u32 = 1_000_000;

#[test]
fn scopes_hold_declarations_and_assertions() {
    let mut session = Session::new();
    session.assert_text("(declare-const x Int) ; a comment (\n(define-fun big () Bool (> x 5)) (assert big)");
    for (sort, claim, answer) in [("Int", "(< x y 7)", Answer::Unsat), ("Bool", "(= y big)", Answer::Sat)] {
        session.push();
        session.assert_text(&format!("(declare-const y {sort})"));
        session.push();
        session.assert_text(&format!("(assert {claim})"));
        assert_eq!(session.check(PLENTY), answer);
        session.pop();
        assert_eq!(session.value("x"), None);
        assert_eq!(session.check(PLENTY), Answer::Sat);
        session.pop();
    }
    session.assert_text("(assert (< x 7))");
    assert_eq!(session.check(PLENTY), Answer::Sat);
    assert_eq!(session.value("x"), Some(6.into()));
}

#[test]
fn models_give_every_sort() {
    let script = "(declare-const |a (| Int) (declare-const b (_ BitVec 200)) (declare-const c (_ BitVec 3))
        (declare-const d Bool) (declare-const free Int)
        (assert (and (= |a (| (- 7)) (= b (bvnot (_ bv0 200))) (= c #b101) d))";
    let wanted = ["|a (|", "b", "c", "d", "free"].map(String::from);
    let values = vec![Int::from(-7), Int::pow2(200) - 1, 5.into(), Int::ONE, Int::ZERO];
    assert_eq!(solve(script, PLENTY, &wanted), Outcome::Sat(values));
}

#[test]
fn the_work_limit_stops_hard_queries_and_is_per_check() {
    let cubes = "(declare-const x Int) (declare-const y Int) (declare-const z Int)
        (assert (= (+ (* x x x) (* y y y) (* z z z)) 114))";
    let factors = "(declare-const x (_ BitVec 64)) (declare-const y (_ BitVec 64))
        (assert (distinct x (bvadd (bvmul (bvudiv x y) y) (bvurem x y))))";
    let mut session = Session::new();
    for hard in [cubes, factors] {
        assert!(matches!(solve(hard, 20_000, &[]), Outcome::Unknown(_)));
        session.push();
        session.assert_text(hard);
        assert!(matches!(session.check(20_000), Answer::Unknown(_)));
        session.pop();
        session.push();
        session.assert_text("(declare-const n Int) (assert (< 3 (* 2 n) 4))");
        assert_eq!(session.check(2_000), Answer::Unsat);
        session.pop();
    }
}

#[test]
#[cfg_attr(debug_assertions, should_panic(expected = "malformed"))]
fn a_malformed_script_is_never_satisfiable() {
    let outcome = solve("(declare-const x Int) (assert (> x 0)) (assert (< undeclared 0))", PLENTY, &[]);
    assert!(matches!(outcome, Outcome::Unknown(_)));
}
