//! Cache costs: the formula, subscripts, groups, and the advice against a simulated cache.

use scev::llvm::Module;
use scev::{CacheNest, DEFAULT_LINE_SIZE, Expr, Limits, Reference, cache_cost};
use std::collections::VecDeque;
use std::fmt::Write;

fn nests(text: &str, name: &str) -> Vec<CacheNest> {
    let module = Module::parse(text).unwrap();
    let function = module.functions().find(|each| each.name() == name).unwrap().read().unwrap();
    cache_cost(&function, DEFAULT_LINE_SIZE, &Limits::default())
}

fn basic(name: &str) -> CacheNest {
    nests(include_str!("../../examples/basics.ll"), name).remove(0)
}

/// Loops with these counters and bounds, outermost first, around `body`. A counter has the type that starts its bound.
fn nest(loops: &[(&str, &str)], body: &str) -> CacheNest {
    let mut text =
        "define void @f(ptr %a, ptr %b, ptr %c, ptr %d, i64 %n, i64 %m, i32 %w) {\nentry:\n".to_string();
    let mut above = "entry".to_string();
    for (name, bound) in loops {
        let ty = bound.split_once(' ').unwrap().0;
        writeln!(text, "br label %{0}\n{0}:", name.to_uppercase()).unwrap();
        writeln!(text, "%{name} = phi {ty} [ 0, %{above} ], [ %{name}.next, %{name}.latch ]").unwrap();
        above = name.to_uppercase();
    }
    text += &body.replace(';', "\n");
    for (name, bound) in loops.iter().rev() {
        let (ty, bound) = bound.split_once(' ').unwrap();
        writeln!(text, "\nbr label %{name}.latch\n{name}.latch:\n%{name}.next = add {ty} %{name}, 1")
            .unwrap();
        writeln!(text, "%{name}.more = icmp ult {ty} %{name}.next, {bound}").unwrap();
        writeln!(text, "br i1 %{name}.more, label %{}, label %{name}.end\n{name}.end:", name.to_uppercase())
            .unwrap();
    }
    nests(&(text + "ret void\n}\n"), "@f").remove(0)
}

/// A load of `%array[index]`, where `index` is a sum of products such as `2*%i*%n + -1`.
fn load(id: usize, array: &str, index: &str) -> String {
    let (mut text, mut count) = (String::new(), 0);
    let mut apply = |op: &str, left: String, right: &str| {
        count += 1;
        writeln!(text, "%t{id}.{count} = {op} i64 {left}, {right}").unwrap();
        format!("%t{id}.{count}")
    };
    let sum = index.split(" + ").fold("0".to_string(), |sum, part| {
        let product = part.split('*').fold("1".to_string(), |product, factor| apply("mul", product, factor));
        apply("add", sum, &product)
    });
    text + &format!(
        "%p{id} = getelementptr double, ptr %{array}, i64 {sum}\n%v{id} = load double, ptr %p{id}\n"
    )
}

fn loads(loops: &[(&str, &str)], references: &[(&str, &str)]) -> CacheNest {
    nest(
        loops,
        &references.iter().enumerate().map(|(id, (array, index))| load(id, array, index)).collect::<String>(),
    )
}

/// In the loops' present order.
fn costs(nest: &CacheNest) -> Vec<u64> {
    let of = |header| nest.loops().iter().find(|each| each.header() == header).unwrap();
    nest.headers().iter().map(|&header| of(header).cost().to_u64().unwrap()).collect()
}

fn subscripts(reference: &Reference) -> String {
    reference.subscripts().unwrap().iter().map(|each| format!("[{}]", each.readable())).collect()
}

fn strides(reference: &Reference) -> Vec<String> {
    let text = |stride: Option<&Expr>| stride.map_or("?".into(), |stride| stride.readable().to_string());
    reference.movements().iter().map(|each| text(each.stride())).collect()
}

fn groups(nest: &CacheNest) -> Vec<usize> {
    nest.references().iter().map(Reference::group).collect()
}

const I: [(&str, &str); 1] = [("i", "i64 800")];
const IJ: [(&str, &str); 2] = [("i", "i64 %n"), ("j", "i64 %m")];

#[test]
fn matmul_is_best_as_i_k_j() {
    let nest = basic("@matmul");
    assert_eq!(costs(&nest), [2010000, 270000, 1140000]);
    assert_eq!(groups(&nest), [0, 1, 2, 2]);
    assert_eq!(strides(&nest.references()[1]), ["0", "8", "8*%n"]);
}

#[test]
fn a_step_takes_the_extension_that_is_sound_or_states_its_assumption() {
    let stride = |name: &str| {
        let nest = basic(name);
        (strides(&nest.references()[0]).remove(0), nest.references()[0].assumptions().len())
    };
    assert_eq!(stride("@backwards"), ("-4".into(), 0));
    assert_eq!(stride("@short_counter"), ("4".into(), 1));
    assert_eq!(stride("@twice_over"), ("?".into(), 0));
    // As a signed byte, this step is -56.
    let body = "%s = mul i8 %i, 200; %x = zext i8 %s to i64; %p = getelementptr i8, ptr %a, i64 %x; store i8 0, ptr %p";
    assert_eq!(strides(&nest(&[("i", "i8 2")], body).references()[0]), ["200"]);
}

#[test]
fn a_narrow_flat_index_is_split_under_an_assumption() {
    let body = "%r = mul i32 %i, 1000; %s = add i32 %r, %j; %x = zext i32 %s to i64
        %p = getelementptr float, ptr %a, i64 %x; store float 0.0, ptr %p";
    let nest = nest(&[("i", "i32 %w"), ("j", "i32 1000")], body);
    assert_eq!(subscripts(&nest.references()[0]), "[{0,+,1}<%I>][{0,+,1}<%J>]");
    assert!(!nest.references()[0].assumptions().is_empty());
}

#[test]
fn subscripts_are_recovered_from_flat_addresses() {
    let fixed = [("i", "i64 50"), ("j", "i64 100")];
    for (loops, index, expected) in [
        (IJ, "%i*%m + %j", "[{0,+,1}<%I>][{0,+,1}<%J>]"),
        (IJ, "2*%j*%n + -1*%n + %i + 3", "[{-1,+,2}<%J>][{3,+,1}<%I>]"),
        (IJ, "%i*%m + %i + %j + %m + 1", "[{1,+,1}<%I>][{0,+,1}<%J>]"),
        (IJ, "%i*%m + %m + -1 + -1*%j", "[{0,+,1}<%I>][{%m - 1,+,-1}<%J>]"),
        (IJ, "2*%i + %j", "[{{0,+,2}<%I>,+,1}<%J>]"),
        (fixed, "100*%i + %j + 98", "[{1,+,1}<%I>][{-2,+,1}<%J>]"),
        (fixed, "100*%i + 99 + -1*%j", "[{0,+,1}<%I>][{99,+,-1}<%J>]"),
        (fixed, "50*%i + %j", "[{{0,+,50}<%I>,+,1}<%J>]"),
    ] {
        assert_eq!(subscripts(&loads(&loops, &[("a", index)]).references()[0]), expected, "{index}");
    }
}

#[test]
fn a_diagonal_takes_its_rows_from_the_other_references() {
    let nest = loads(&IJ, &[("a", "%i*%m + %i"), ("a", "%i*%m + %j")]);
    assert_eq!(subscripts(&nest.references()[0]), "[{0,+,1}<%I>][{0,+,1}<%I>]");
    assert_eq!(costs(&nest), [20000, 1400]);
}

#[test]
fn a_loop_pays_for_the_subscripts_between_its_own_and_the_last() {
    let body = "%p = getelementptr [5 x [32 x i32]], ptr %a, i64 %i, i64 %j, i64 %k; store i32 0, ptr %p";
    let nest = nest(&[("i", "i64 3"), ("j", "i64 5"), ("k", "i64 20")], body);
    assert_eq!(costs(&nest), [3 * 5 * (5 * 20), 5 * (3 * 20), 2 * (3 * 5)]);
}

#[test]
fn distances_are_in_bytes_and_have_no_direction() {
    for (other, cost) in
        [("%i + 7", 100), ("%i + 8", 200), ("%i + 5000", 200), ("%i + -5000", 200), ("%i + %n", 200)]
    {
        assert_eq!(costs(&loads(&I, &[("a", "%i"), ("a", other)])), [cost], "{other}");
        assert_eq!(costs(&loads(&I, &[("a", other), ("a", "%i")])), [cost], "{other}");
    }
    assert_eq!(groups(&loads(&I, &[("a", "%i"), ("b", "%i"), ("a", "-1*%i")])), [0, 1, 2]);
}

#[test]
fn an_element_that_is_reused_within_two_iterations_is_paid_for_once() {
    for (rows, expected) in [("2", [0, 0]), ("-2", [0, 0]), ("3", [0, 1])] {
        let later = format!("%j*%n + %i + {rows}*%n");
        assert_eq!(groups(&loads(&IJ, &[("a", "%j*%n + %i"), ("a", &later)])), expected, "{rows}");
    }
}

#[test]
fn a_reference_that_cannot_be_split_costs_a_line_for_each_iteration() {
    let gather = "%q = getelementptr i64, ptr %b, i64 %i; %x = load i64, ptr %q
        %p = getelementptr double, ptr %a, i64 %x; %old = atomicrmw add ptr %p, i64 1 monotonic";
    let nest = nest(&I, gather);
    assert_eq!((costs(&nest), nest.references()[1].subscripts()), (vec![100 + 800], None));
    assert_eq!(strides(&loads(&IJ, &[("a", "%i*%j")]).references()[0]), ["?", "?"]);
    assert_eq!(strides(&loads(&IJ, &[("a", "%i*%i + %j")]).references()[0]), ["?", "8"]);
}

#[cfg(feature = "cli")]
#[test]
fn the_command_prints_costliest_first_and_disclaims_legality() {
    use crate::cli::scev;
    let run = |flags: &[&str]| scev(&[&["cache-cost", "examples/basics.ll", "-f", "matmul"], flags].concat());
    let line = run(&["--json", "--line-size", "128"]).lines().remove(0);
    let loops = line["loops"].as_array().unwrap().iter();
    let loops: Vec<_> =
        loops.map(|each| [&each["header"], &each["cost"]].map(|it| it.as_str().unwrap())).collect();
    assert_eq!(loops, [["%for.body", "2010000"], ["%for.body8", "1080000"], ["%for.body4", "150000"]]);
    assert!(run(&[]).out.contains("legality is not checked"));
    assert_eq!(run(&["--line-size", "0"]).status, 2);
}

/// An array, the factor of each counter in its flat index, and a constant.
type Affine = (&'static str, &'static [i64], i64);

/// The misses of a fully associative LRU cache of 32 lines, with the loops in `order`.
fn misses(trips: i64, references: &[Affine], order: &[usize]) -> usize {
    let (mut cache, mut misses) = (VecDeque::new(), 0);
    for point in 0..trips.pow(order.len() as u32) {
        for &(array, factors, constant) in references {
            let digits = order
                .iter()
                .rev()
                .zip(0..)
                .map(|(&of, place)| factors[of] * (point / trips.pow(place) % trips));
            let line = (array, (digits.sum::<i64>() + constant).div_euclid(8));
            let found = cache.iter().position(|held| *held == line);
            misses += usize::from(found.is_none());
            cache.remove(found.unwrap_or(31));
            cache.push_front(line);
        }
    }
    misses
}

#[test]
fn the_recommended_order_has_the_fewest_misses() {
    const N: i64 = 48;
    const NN: i64 = N * N;
    let kernels: [(&str, &[Affine]); 8] = [
        ("matrix product", &[("a", &[N, 0, 1], 0), ("b", &[0, 1, N], 0), ("c", &[N, 1, 0], 0)]),
        ("product with a transpose", &[("a", &[0, 1, N], 0), ("b", &[1, 0, N], 0), ("c", &[1, N, 0], 0)]),
        ("transposed matrix times vector", &[("a", &[1, N], 0), ("b", &[0, 1], 0), ("c", &[1, 0], 0)]),
        ("row sums", &[("a", &[N, 1], 0), ("b", &[1, 0], 0)]),
        (
            "five-point stencil by columns",
            &[
                ("a", &[1, N], -N),
                ("a", &[1, N], -1),
                ("a", &[1, N], 1),
                ("a", &[1, N], N),
                ("b", &[1, N], 0),
            ],
        ),
        ("sum with one transpose", &[("a", &[1, N], 0), ("b", &[N, 1], 0), ("c", &[1, N], 0)]),
        ("mirrored copy of a cube", &[("a", &[-1, NN, N], N - 1), ("b", &[1, NN, N], 0)]),
        ("tensor times vector", &[("a", &[N, 1, NN], 0), ("b", &[1, 0, 0], 0), ("c", &[0, 1, N], 0)]),
    ];
    for (name, references) in kernels {
        let (counters, bound) = (&["i", "j", "k"][..references[0].1.len()], format!("i64 {N}"));
        let body = references.iter().enumerate().map(|(id, (array, factors, constant))| {
            let parts =
                factors.iter().zip(counters).map(|(factor, counter)| format!("{factor}*%{counter} + "));
            load(id, array, &format!("{}{constant}", parts.collect::<String>()))
        });
        let nest = nest(
            &counters.iter().map(|&counter| (counter, &*bound)).collect::<Vec<_>>(),
            &body.collect::<String>(),
        );
        let level = |header| nest.headers().iter().position(|&other| other == header).unwrap();
        let advised =
            misses(N, references, &nest.loops().iter().map(|each| level(each.header())).collect::<Vec<_>>());
        let orders: &[&[usize]] = match counters.len() {
            2 => &[&[0, 1], &[1, 0]],
            _ => &[&[0, 1, 2], &[0, 2, 1], &[1, 0, 2], &[1, 2, 0], &[2, 0, 1], &[2, 1, 0]],
        };
        let all: Vec<usize> = orders.iter().map(|order| misses(N, references, order)).collect();
        let (best, worst) = (all.iter().min().unwrap(), all.iter().max().unwrap());
        println!("{name}: as written {}, advised {advised}, best {best}, worst {worst}", all[0]);
        assert!(advised * 100 <= best * 105, "{name}: {advised} among {all:?}");
        assert!(worst * 2 > best * 3, "{name} tells no order from another: {all:?}");
    }
}
