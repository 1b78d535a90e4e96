//! The budgets that a caller cannot change, by the layer that spends them.
//!
//! Reaching one never makes an answer wrong. Unless its comment says that something is refused, the answer is less
//! simple, or unknown.

/// What is read and printed. Past most of these the input is refused, with the limit's name.
pub mod input {
    /// The deepest nesting of an expression, a quantity or a condition.
    pub const MAX_DEPTH: u32 = 256;
    /// The most terms of a quantity, counted as a tree.
    pub const MAX_QUANTITY_TERMS: u32 = 1 << 12;
    /// The most bits that a quantity's value may need.
    pub const MAX_QUANTITY_BITS: u32 = 1 << 20;
    /// The most comparisons in one condition, counted as a tree.
    pub const MAX_CLAUSES: u32 = 1 << 16;
    /// The longest text of an expression or a condition.
    pub const MAX_TEXT_BYTES: usize = 1 << 25;
    /// The most nodes that the texts of one query may be parsed into.
    pub const MAX_PARSED_NODES: usize = 1 << 22;
    /// In a longer run of one operator, equal names and numbers share a node.
    pub const LONGEST_UNSHARED_RUN: usize = 1024;
    /// Room for the product of two of the widest values.
    pub const MAX_LITERAL_BITS: u64 = 1 << 17;
    /// The most words between a constant expression's name and its operands: `inbounds nuw inrange`.
    pub const MAX_MODIFIERS: usize = 3;
    /// The most iterations of a non-affine recurrence that are stepped through to test its flags.
    pub const MAX_FLAG_STEPS: u64 = 1 << 16;
    /// The largest tree that is written out in full.
    pub const MAX_PRINTED_TREE: u64 = 10_000;
    /// The contents of a larger constant are not kept.
    pub const MAX_DATA_BYTES: u64 = 1 << 16;
    /// How many bytes of globals, stack slots and allocations the interpreter gives to one run in a memory.
    pub const MAX_INTERPRETED_BYTES: u64 = 1 << 20;
    /// The longest chain of aliases that is followed.
    pub const MAX_ALIASES: usize = 16;
    /// Enough for any integer of [`Width::MAX`] bits.
    pub const MAX_DIGITS: usize = 20_000;
    /// How deep types and constant expressions may nest. It bounds the reader's recursion.
    pub const MAX_IR_NESTING: u16 = 256;
    /// A longer node of aliasing metadata says nothing.
    pub const MAX_ALIAS_NODE_BYTES: usize = 1 << 13;
    /// Nor does an access tag with more types between its base and its root.
    pub const MAX_TYPE_PATH: usize = 32;
    /// Nor does a longer `!alias.scope` list.
    pub const MAX_SCOPES: usize = 64;
    /// The longest chain of `inlinedAt` that is followed. It also ends a cycle.
    pub const MAX_FRAMES: usize = 256;
    /// Each transcript is a pass over the directives, so only this many are made. The rest are merged, and skipped.
    pub const MAX_TRANSCRIPTS: usize = 16;
}

/// Terms, provers and rules.
pub mod algebra {
    /// The steps that may go into one test before a loop.
    pub const MOST_LIFTING_STEPS: usize = 128;
    /// A test before a loop that needs a value of 2^this or more is taken never to pass.
    pub const LARGEST_DEMAND_BITS: u32 = 30;
    /// A bound with more bits tells nothing of the values that a program really uses.
    pub const WIDEST_USEFUL_RANGE_BITS: u32 = 20;
    /// Repeated squaring doubles a flat product each time, so a larger one keeps its factors nested.
    pub const MOST_FLATTENED_FACTORS: usize = 32;
    /// How many definitions and counts in a row are followed.
    pub const MOST_DEFINITIONS: u32 = 8;
    /// A product with more terms than this is not multiplied out.
    pub const MOST_PRODUCT_TERMS: usize = 16;
    /// A brief proof's limits are this many times lower.
    pub const BRIEF_DIVISOR: usize = 4;
    /// An unknown with more values than this is not worth splitting.
    pub const WIDEST_SPLIT: u64 = 16;
    /// Bounds can creep by 1 a round for ever, as under `x < y` and `y < x`. Elimination deals with that.
    pub const PROPAGATION_ROUNDS: usize = 6;
    /// How many solved problems a prover keeps, and the most unknowns and rows in one of those.
    pub const MOST_REMEMBERED_PROBLEMS: usize = 512;
    pub const LARGEST_REMEMBERED_PROBLEM: usize = 64;
    /// The work, in rows weighed by their length, that conflict resolution does before it leaves a problem to elimination.
    pub const MOST_RESOLVENTS: usize = 64;
    /// The steps of Euclid's algorithm on one problem's equations, weighed as rows are. A factor can take one for each bit.
    pub const MOST_EUCLID_STEPS: usize = 4096;
    /// A gcd takes time in the square of the numbers' length, and longer ones hardly ever share an odd factor.
    pub const LONGEST_GCD_BITS: u32 = 1024;
    /// Each nested loop and each minimum doubles the conditions. Past this many, nobody would check them.
    pub const MOST_CONDITIONS: usize = 64;
    /// How many assumptions are compared with each other at once.
    pub const CONDITIONS_PER_BATCH: usize = 64;
    /// Z3 is not given more products of unknowns over the integers: it does not count the work that it does on them.
    pub const MOST_Z3_PRODUCTS: usize = 24;
    /// How often a constraint may be looked at in the search for a solution that comes before Z3.
    pub const MOST_NARROWINGS: usize = 1 << 14;
    /// How often that may be after one guess, for each constraint.
    pub const NARROWINGS_PER_GUESS: usize = 4;
    /// How many values of one unknown are tried before that search starts again.
    pub const GUESSES_PER_UNKNOWN: usize = 3;
    /// The memory that each live solver adds to Z3's allowance, in MiB. Past it, the answer is unknown.
    #[cfg(feature = "z3")]
    pub const Z3_MEBIBYTES: usize = 512;
    /// A test with more nodes is one unknown bit, so that a shared one is never walked as a tree.
    pub const LARGEST_OPEN_TEST: usize = 4096;
    /// Pairs of operands that each need a proof are not sought among more than this many.
    pub const MOST_COMPARED_OPERANDS: usize = 8;
    /// How many operands of a sum or a product a rule tries to start from. A longer sum of recurrences is folded by halves.
    pub const MOST_PICKED_OPERANDS: usize = 32;
    /// The most nodes in a term that is checked for any match of a rule before it is simplified.
    pub const LARGEST_SCREENED_TERM: usize = 12;
    /// A recurrence with more operands is neither bounded nor opened nor sampled: its weights are too long.
    pub const LONGEST_OPEN_RECURRENCE: usize = 64;
    /// The most nodes in a function's term that is saturated.
    pub const LARGEST_SATURATED_IN_PROGRAM: usize = 32;
    /// How many of the nearest equations among the facts are looked at for one saturation.
    pub const MOST_EQUATIONS: usize = 32;
    /// The most rounds of one saturation. Each follows one change through the whole term.
    pub const SATURATION_ROUNDS: usize = 8;
    /// The most terms in a saturation's e-graph.
    pub const MOST_SATURATED_TERMS: usize = 1024;
    /// How many other members of an operand's class are shown to the rules in its place.
    pub const MOST_VARIANTS: usize = 3;
    /// How many equalities that the witnesses suggest may be put to the provers in one saturation.
    pub const MOST_CONJECTURES: usize = 6;
    /// A class's polynomial has at most this many monomials, each of at most this degree.
    pub const MOST_MONOMIALS: usize = 96;
    pub const HIGHEST_DEGREE: usize = 12;
    /// How many polynomial divisions one saturation may try in search of factors.
    pub const MOST_DIVISIONS: usize = 2048;
    /// The same for a term with a product of recurrences that is too large to fold, whose polynomials are long.
    pub const MOST_DIVISIONS_AT_LIMITS: usize = 384;
}

/// Queries on expressions.
pub mod engine {
    /// Each extension costs a pass over the expression, so one with more than this many is refused.
    pub const MOST_EXTENSIONS: usize = 1024;
    /// A suggested value may turn out not to do. This many are tried.
    pub const MOST_SUGGESTIONS: usize = 4;
    /// With more unknowns than this, they are not fixed one by one.
    pub const MOST_FIXED_UNKNOWNS: usize = 24;
    /// A wider vector takes more memory to build than the work limit accounts for.
    pub const WIDEST_VECTOR: u32 = 1024;
    /// Among more premises than this, an error does not say which ones a fact contradicts.
    pub const MOST_BLAMED: usize = 64;
    /// A check that no claim is waiting for gets one part in this many of Z3's allowance for a claim.
    pub const ROUTINE_DIVISOR: usize = 32;
    /// How many times 64 witnesses are drawn in search of a counterexample. They are the same on every run.
    pub const WITNESS_DRAWS: u32 = 32;
    /// Many statements are checked in this many batches, and a batch that fails in as many parts.
    pub const STATEMENT_BATCHES: usize = 16;
    /// How many walks are taken towards a solution, and how many moves each tries.
    pub const WALKS: usize = 8;
    pub const MOVES: usize = 512;
    /// A counterexample's value is halved towards zero at most this often.
    pub const MOST_HALVINGS: usize = 130;
    /// A larger count keeps its name where another one uses it, so that a chain of counts makes no deep term.
    pub const LARGEST_INLINED_COUNT: usize = 64;
    /// Where a premise cannot be proved for every iteration, this many may be evaluated instead.
    pub const MOST_EVALUATED: usize = 1 << 12;
    /// An explanation spells out shared parts at every step, so its input may have only this many nodes as a tree.
    pub const LARGEST_EXPLAINED: u64 = 2048;
    /// A product of sums with more terms than this is not multiplied out.
    pub const MOST_EXPANDED_TERMS: usize = 4096;
}

/// The analysis of a function.
pub mod analysis {
    /// The values that one step of a parameter may be made of, if it is to have a closed form.
    pub const MOST_STEP_VALUES: usize = 24;
    /// The nodes of that step, and of that form.
    pub const LARGEST_CLOSED_FORM: usize = 96;
    /// The steps after which parameters that take turns are back at their values.
    pub const LONGEST_ORBIT: usize = 4;
    /// The iterations after which a counter's strides repeat.
    pub const LONGEST_PERIOD: u64 = 8;
    /// A share of work is for this many instructions more than it covers, since the shortest loop can take a dozen proofs.
    pub const SHARE_MARGIN: usize = 32;
    /// In a loop with more exits, only the simpler conditions for not taking one are sought.
    pub const MOST_GUARDED_EXITS: usize = 128;
    /// So too for an exit that leaves more loops at once: the others need facts about each of those loops.
    pub const MOST_BOUNDED_LEVELS: usize = 8;
    /// How many steps lead from an address to its object.
    pub const MOST_OFFSETS: usize = 8;
    /// Two calls with more pairs of pointer arguments are taken to interfere.
    pub const MOST_POINTER_PAIRS: usize = 256;
    /// An alias scope that is declared in more places is not relied on.
    pub const MOST_SCOPE_DECLARATIONS: usize = 8;
    /// An edge that leads to more blocks is no check. Only so many of each block's last instructions are looked at.
    pub const MOST_FAILURE_BLOCKS: usize = 32;
    pub const MOST_FAILURE_INSTRUCTIONS: usize = 64;
    /// How many instructions are looked at to show that one value is not poison.
    pub const MOST_POISON_STEPS: usize = 1024;
    /// How long a chain of operands is followed for that.
    pub const DEEPEST_POISON_CHAIN: usize = 128;
    /// How deeply demands may nest. Past that a task does without an answer, and shared work starts from the entry block.
    pub const MOST_NESTED_DEMANDS: u32 = 24;
    /// A parameter with more incoming edges is known by its name alone.
    pub const MOST_INCOMING: usize = 4;
    /// How many instructions one value's flags are followed through.
    pub const MOST_FLAG_STEPS: u32 = 16;
    /// A counter that would start from a recurrence of this many loops starts from that value's name. In a triangular nest
    /// each proof would otherwise concern all the loops around it.
    pub const MOST_RECURRENCE_LEVELS: u32 = 6;
    /// How many parts of a parameter's next value are looked at for one that is loaded.
    pub const MOST_SUMMANDS_TRACED: usize = 16;
    /// The exits of a loop that has more are not searched for the one that leads to a use.
    pub const MOST_EXITS_SEARCHED: usize = 16;
    /// How many `and`s and `or`s of one condition are looked into, and how many cases of a switch.
    pub const MOST_TEST_PARTS: usize = 32;
    /// How many values are searched for those that come out of earlier loops.
    pub const MOST_INPUTS_TRACED: usize = 64;
    /// A test that depends on more values is not run or re-indexed.
    pub const LARGEST_SLICE: usize = 64;
    /// Of the exits that leave more loops at once, one stands for all. With a return at each level of a nest, the lists
    /// would otherwise grow with the square of its depth.
    pub const MOST_EXIT_LEVELS: u32 = 64;
    /// How many nodes a parameter's term may gain over its first.
    pub const MOST_GROWTH: usize = 12;
    /// Of a loop with more exits, only the first counts are bounded one by one.
    pub const MOST_BOUNDED_COUNTS: usize = 4;
    /// The work on a polynomial grows with the cube of its width.
    pub const WIDEST_POLYNOMIAL: u32 = 256;
    /// How often one test is split or restated.
    pub const DEEPEST_SPLIT: u32 = 2;
    /// How many plainer tests are tried.
    pub const MOST_GUESSES: usize = 12;
    /// How many of those that no witness refutes get a proof.
    pub const MOST_PROVED_GUESSES: usize = 3;
    /// A test that reads a term with more nodes is compared with no plainer one: the proofs would be slow, and fail.
    pub const LARGEST_COMPARED: usize = 40;
    /// A count in a base that is no power of two is a sum with one comparison for each digit.
    pub const MOST_DIGITS: usize = 41;
    /// A count from running a loop against a symbolic bound is a sum of at most this many comparisons.
    pub const MOST_THRESHOLDS: usize = 32;
    /// Such a run ends when a parameter's term has more nodes than `a*x + b`.
    pub const LARGEST_RUN_STATE: usize = 5;
    /// How many parameters of one loop get invariants, how many of its tests' bounds suggest them, and how many are guessed.
    pub const MOST_RELATED: usize = 4;
    pub const MOST_COMPARED_BOUNDS: usize = 8;
    pub const MOST_RELATIONS: usize = 64;
    /// A loop whose guesses have not settled after this many proofs gets no invariant.
    pub const MOST_INVARIANT_PROOFS: usize = 192;
    /// How many exits of one loop are put to its invariants path by path.
    pub const MOST_CHECKS: usize = 16;
    /// The most paths through one iteration that are told apart, and the most blocks in all their views.
    pub const MOST_PATHS: usize = 16;
    pub const MOST_PATH_BLOCKS: usize = 384;
    /// How many paths are followed before a measure must show itself.
    pub const SCREENED_PATHS: usize = 3;
    /// With this many ranking functions, no more are sought.
    pub const MOST_MEASURES: usize = 4;
    /// How many dominators of a loop are searched for the branches that lead to it, and how many of those are kept.
    pub const MOST_DOMINATORS: usize = 32;
    pub const MOST_BRANCHES: usize = 8;
    /// The most nodes in an exit value that is saturated. Larger ones mostly repeat their loop's count, many times over.
    pub const LARGEST_SATURATED_EXIT_VALUE: usize = 12;
    /// How many values are looked at for one loop's causes.
    pub const MOST_CAUSES_TRACED: usize = 1024;
    /// How many instructions behind an extension are looked into for their flags.
    pub const MOST_STEPS_BEHIND_EXTENSION: usize = 4;
    /// How many of the loops around an extension may be given an unstated count.
    pub const MOST_OPEN_COUNTS: usize = 16;
    /// An exit's count is compared with at most this many others.
    pub const MOST_RIVALS: usize = 8;
    /// The trip multiple is sought up to 2 to this power.
    pub const MOST_TWOS: u32 = 32;
    /// How many instructions of an arm are followed back from one operand.
    pub const MOST_HOISTED: u32 = 32;
}

/// Plans. Past these a loop has none, or its plan has less.
pub mod plan {
    /// The blocks, parameters and instructions of a loop.
    pub const LARGEST_LOOP: usize = 4096;
    /// The levels of loops that one plan covers.
    pub const DEEPEST_NEST: u32 = 4;
    /// How often a plan is begun again without what could not be guarded.
    pub const MOST_ATTEMPTS: usize = 5;
    /// The fixed places in memory of one loop, and the parameters that pass one's value to each other.
    pub const MOST_CELLS: usize = 32;
    /// The loads and parameters on the way to one place's address.
    pub const LONGEST_LOAD_CHAIN: usize = 6;
    /// The accesses that a guard keeps away from one place.
    pub const MOST_RIVALS: usize = 32;
    /// The conditions of a guard, before those that follow from others are dropped.
    pub const MOST_CONDITIONS: usize = 256;
    /// The blocks before a loop whose tests are facts for its plan.
    pub const MOST_DOMINATORS: usize = 16;
    /// The levels of arithmetic that are followed behind a value from before the loop.
    pub const DEEPEST_SLICE: usize = 8;
    /// The instructions before a loop that are searched for an earlier load, or for assumptions.
    pub const MOST_INSTRUCTIONS_BACK: usize = 512;
    /// The blocks that the first iteration is followed through, to show that it comes to a load.
    pub const MOST_BLOCKS_TO_LOAD: usize = 64;
    /// For a quick client, each tier gets one of so many parts of a loop's share of work.
    pub const QUICK_PARTS: u64 = 16;
    /// The same for one that wants only checks removed, as a JIT does. The corpus loses two checks at twice this.
    pub const QUICK_PARTS_FOR_CHECKS: u64 = 64;
    /// The same for the bounds on iterations that a plan is weighed by.
    pub const WEIGHING_PARTS: u64 = 512;
    /// A copy with more instructions than this does not pay.
    pub const LARGEST_COPY: usize = 256;
    /// The instructions that a check is taken to cost.
    pub const CHECK_COST: usize = 3;
    /// Those of a load from a fixed place, with what it keeps from being worked out before the loop.
    pub const RELOAD_COST: usize = 2;
    /// Those of a remainder.
    pub const REMAINDER_COST: usize = 12;
    /// Those of a scan, without its rounds.
    pub const SCAN_SIZE: u64 = 32;
    /// The iterations that a vectorised loop is taken to make at once.
    pub const LANES: u64 = 4;
    /// How many times as large it is taken to be.
    pub const VECTOR_GROWTH: u64 = 4;
    /// A block that an iteration can go round is taken to run once in so many.
    pub const RARITY: u64 = 4;
    /// The iterations that an innermost loop is taken to have, when its work is weighed.
    pub const INNER_ITERATIONS: u64 = 64;
    /// Those of a loop with others inside it.
    pub const USUAL_ITERATIONS: u64 = 8;
    /// Those of a search inside another loop.
    pub const SEARCH_ITERATIONS: u64 = 2;
    /// Those of a row of a sparse matrix.
    pub const ROW_ITERATIONS: u64 = 4;
    /// A copy pays if it saves one instruction in so many,
    pub const LEAST_SHARE: u64 = 8;
    /// or for runs in so many, since the original loop must then count its stretches,
    pub const LEAST_SHARE_OF_RUN: u64 = 5;
    /// and so many times what its guard costs.
    pub const LEAST_RETURN: u64 = 3;
    /// A test with more variables than this is taken to pass on ordinary runs.
    pub const MOST_SAMPLED: usize = 5;
}

/// Guards in C and Rust.
pub mod guard {
    /// The bits of the widest value.
    pub const WIDEST_VALUE: u32 = 1024;
    /// Each product of words that wide arithmetic is lowered to takes up to 30 lines.
    pub const MOST_WORD_PRODUCTS: u64 = 1 << 16;
}

/// The affine tier of the planner.
pub mod affine {
    /// The atoms in one product.
    pub const HIGHEST_DEGREE: usize = 4;
    /// The products in one form.
    pub const MOST_TERMS: usize = 32;
    /// The forms, bounds and proofs that wait for each other.
    pub const DEEPEST_RECURSION: usize = 128;
    /// The instructions that are followed for a value's range.
    pub const DEEPEST_RANGE: usize = 16;
    /// The values that meet in a merge, or in a local array.
    pub const MOST_ARMS: usize = 64;
    /// The comparisons in one branch's condition.
    pub const MOST_CLAUSES: usize = 16;
    /// The branches above a block of the nest whose tests are facts there.
    pub const MOST_TESTS_ABOVE: usize = 8;
    /// The goals that one proof looks at.
    pub const LONGEST_PROOF: usize = 256;
    /// The bits of the numbers in a guard's test.
    pub const WIDEST_REQUIREMENT: u32 = 130;
    /// A test is plausible if it passes where each length that helps it is this large,
    pub const LARGE_SIZE: i64 = 1 << 20;
    /// and each count that hurts it this small.
    pub const SMALL_SIZE: i64 = 3;
    /// The first of these, for a test that covers the whole range of some data.
    pub const LARGE_TABLE: i64 = 1024;
    /// The second of these, for such a test.
    pub const SMALL_SIZE_WITH_DATA: i64 = 64;
    /// Such a test is not helped by a value that has a factor as large as this, which is the data's range itself.
    pub const LARGE_FACTOR: i64 = 1 << 24;
    /// Two tests for overlap become one if they differ by no more bytes than this.
    pub const WIDEST_GAP: i64 = 32;
    /// One is implausible if it needs so many bytes between the two. A sandbox does have 2^32 to itself.
    pub const WIDEST_REACH: i64 = 1 << 33;
    /// What a scan is taken to find, for a test on its result.
    pub const USUAL_MAGNITUDE: i64 = 1023;
    /// The length that a run is taken to have.
    pub const USUAL_RUN: i64 = 64;
    /// The fewest iterations of a run.
    pub const SHORTEST_RUN: i64 = 16;
    /// The most.
    pub const LONGEST_RUN: i64 = 1 << 30;
    /// The arrays that the guard of a run scans.
    pub const MOST_STREAMS: usize = 16;
    /// The elements between two loads that share a scan.
    pub const WIDEST_WINDOW: u64 = 32;
    /// The elements that a scanned stream moves on by in one iteration. LLVM seldom vectorises larger groups of words.
    pub const FASTEST_STREAM: i64 = 2;
    /// The parameters and extensions between a load and a later iteration's use of it.
    pub const LONGEST_DELAY: usize = 8;
}

/// The cache cost of a nest.
pub mod cache {
    /// A product with more terms than this is not multiplied out.
    pub const MOST_ADDRESS_TERMS: usize = 64;
    /// In a deeper nest the outer loops are taken to stand still.
    pub const MOST_LOOPS: usize = 16;
    /// How many instructions are followed from an address towards its array's declaration.
    pub const MOST_OFFSETS: usize = 16;
    /// A division that takes more steps than this leaves the rest as its remainder.
    pub const MOST_DIVISION_STEPS: usize = 256;
}

/// The audit.
pub mod audit {
    /// How deep the computation of an address in a plan may be.
    pub const DEEPEST_ADDRESS: usize = 8;
    /// How many instructions may lie between a loop and the accesses that tell what a place holds on entry.
    pub const STEPS_TO_KNOWN: usize = 4096;
    /// How many runs on edge values are tried for each claim that may get a search.
    pub const RUNS_PER_CLAIM: usize = 4;
    /// A function with no more claims than this, besides flags, is taken for a reproducer, and gets more work.
    pub const SMALL_FUNCTION: usize = 48;
    /// The most conditions kept of each way into a merge, and the most ways that have any.
    pub const MERGE_FACTS: usize = 12;
    pub const MERGE_WAYS: usize = 16;
    /// How many blocks that are sure to follow a spot lend it their facts.
    pub const BLOCKS_AHEAD: usize = 4;
    /// The solver is first asked for a run whose loops are this short. A proof takes the iterations of such a loop one by one.
    pub const SHORT_LOOP: u64 = 12;
    /// The steps of one run, and of one that is stepped through again because it broke a claim and was not long.
    pub const RUN_STEPS: u64 = 12_000;
    pub const LONG_RUN_STEPS: u64 = 2_000_000;
    /// The most leaps in one run.
    pub const LEAPS: usize = 24;
    /// Operations that take a case for each bit are spelled out up to this width.
    pub const BITWISE_WIDTH: u32 = 128;
    /// A chain of this many choices between constants is a count of bits or the like.
    pub const LONG_CHAIN: usize = 8;
    /// The most wraps that are left free and still related to each other.
    pub const FREE_WRAPS: usize = 16;
    /// The most products that get lemmas, the most iterations that each quotient is compared with, and the most pairs.
    pub const LEMMA_PRODUCTS: usize = 32;
    pub const LEMMA_ITERATIONS: usize = 3;
    pub const LEMMA_PAIRS: usize = 48;
    /// How many of a term's variables are listed.
    pub const LISTED_VARIABLES: usize = 24;
    /// A wider integer counts as unbounded.
    pub const WIDEST_VECTOR: u32 = 300;
    /// A search over bit-vectors with no more terms is made even after Z3 has given up on another.
    pub const SMALL_CIRCUIT: usize = 128;
    /// A polynomial with more monomials, or of a higher degree, is grouped before it is used again.
    pub const MONOMIALS: usize = 24;
    pub const GROUPED_DEGREE: usize = 6;
    /// An unbounded term of a higher degree keeps its wrap, or its value in a given iteration could fill the memory.
    pub const UNWRAPPED_DEGREE: usize = 24;
    /// A longer conjunction stays one member of the next, so that a chain of them takes linear space.
    pub const FLAT_CONJUNCTION: usize = 48;
    /// The longest chain of choices that a comparison is moved into. It covers a count of 128 bits.
    pub const CHOICE_CHAIN: usize = 130;
    /// The largest access whose bytes are followed.
    pub const MOST_ACCESS_BYTES: u64 = 1 << 13;
    /// Past this degree, or this many products, Z3's numbers grow faster than it counts its work.
    pub const SOLVER_DEGREE: usize = 4;
    pub const SOLVER_PRODUCTS: usize = 32;
    /// The first iteration to be watched. Any `i8` counter has come round by then.
    pub const FIRST_WATCHED: u64 = 260;
    /// The most edges in a watched iteration, and the most intervals that one leap may try.
    pub const WATCHED_PATH: usize = 64;
    pub const LEAP_INTERVALS: usize = 400;
    /// The most facts that are carried from one iteration, and the most edges that they are taken from.
    pub const CARRIED_FACTS: usize = 160;
    pub const CARRIED_EDGES: usize = 16;
    /// The facts of a loop that is nested more levels further in are not carried. In a deep nest they would crowd out the rest.
    pub const CARRIED_LEVELS: u32 = 8;
    /// How many parameters of a loop are tried as tallies.
    pub const TALLIES: usize = 8;
    /// A loop whose count is at most this may be unrolled in full.
    pub const UNROLLED: u64 = 128;
    /// The flags of a recurrence that is not affine take time in its iteration, and are judged up to this one.
    pub const STEPPED: u64 = 300;
    /// The most values that are tried for poison, and how many mixtures of them are tried for each.
    pub const FILLINGS: usize = 48;
    pub const MIXTURES: usize = 3;
    /// How many of the tests on the way to an exit lead the solver to the facts that may rule it out.
    pub const TESTS_ON_THE_WAY: usize = 6;
    /// The most operands of a recurrence that is spelled out.
    pub const SPELLED_ORDER: usize = 8;
    /// How deep a parameter's next value is followed.
    pub const RECURRENCE_DEPTH: usize = 48;
    /// How often the parameters are tried again with the closed forms found so far.
    pub const RECURRENCE_ROUNDS: usize = 2;
    /// How many casts of a stack slot are looked through.
    pub const MOST_CASTS: usize = 16;
}

/// What `optimize` takes to be worth a second copy of a loop.
pub mod optimize {
    /// The iterations of the original loop after the guard of a run has first failed.
    pub const SHORTEST_STRETCH: u64 = 8;
    /// The instructions of all the copies in a function.
    pub const MOST_COPIED: usize = 1024;
    /// A function may grow by one instruction in so many,
    pub const GROWTH_SHARE: u64 = 10;
    /// or by this many, as a plan's estimate counts them.
    pub const LEAST_ROOM: u64 = 200;
    /// A copy is not held to that if it is likely to be so many times as fast,
    pub const GREAT_SPEEDUP: u64 = 5;
    /// and has lost a load or so many checks.
    pub const MANY_CHECKS: usize = 4;
    /// The `analysis_work` of the search for indices that wrap.
    pub const HAZARD_WORK: usize = 128;
}

/// The integer tier of `simplify`. Past any of these, a part is left as it is.
pub mod integers {
    /// The distinct parts of a term.
    pub const MOST_PARTS: usize = 1024;
    /// The bits of a part.
    pub const WIDEST: u32 = 256;
    /// The steps of all the searches for one term.
    pub const MOST_STEPS: usize = 6000;
    /// How deep those nest.
    pub const DEEPEST_SEARCH: usize = 64;
    /// The questions that one term may put to the linear prover.
    pub const MOST_PROOFS: usize = 32;
    /// The newest facts that are looked at.
    pub const MOST_FACTS_SCANNED: usize = 1024;
    /// Those among them that are used, apart from constant bounds on variables.
    pub const MOST_FACTS: usize = 48;
    /// The facts and quotients in one quick proof.
    pub const LONGEST_CHAIN: usize = 5;
    /// The steps of the search for such a proof.
    pub const MOST_CHAIN_STEPS: usize = 24;
    /// The terms of a polynomial.
    pub const MOST_MONOMIALS: usize = 48;
    /// The atoms in one of its terms.
    pub const HIGHEST_DEGREE: usize = 6;
    /// The factors of a divisor that are tried.
    pub const MOST_FACTORS: usize = 8;
    /// The quotients in a sum that is searched for remainders.
    pub const MOST_QUOTIENTS: usize = 12;
    /// The forms that this search keeps.
    pub const MOST_FORMS: usize = 5;
    /// The terms of a sum that may move into a quotient or an extremum.
    pub const MOST_ABSORBED: usize = 6;
    /// The runs of ones in a mask that is read as arithmetic.
    pub const MOST_FIELDS: usize = 3;
    /// The forms of one inequality.
    pub const MOST_GAPS: usize = 8;
    /// The operands of an extremum, an `&&` or an `||` that are compared in pairs.
    pub const MOST_ORDERED: usize = 8;
    /// The nodes of a term that is split by the test of a `select`.
    pub const LARGEST_SPLIT: usize = 40;
    /// The constants whose factors `Engine::divisor` tries.
    pub const MOST_CANDIDATES: usize = 16;
    /// It seeks their prime factors up to this.
    pub const LARGEST_TRIAL_FACTOR: u32 = 1000;
}
