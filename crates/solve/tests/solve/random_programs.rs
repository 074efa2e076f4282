//! Seeded random rules that are well typed and use most of the language. Several crates' tests
//! include this file, so it depends on nothing.

/// What the rules may do besides rolling, drawing, paying and reporting.
#[derive(Clone, Copy, Debug, Default)]
pub struct Recipe {
    /// How many of the two players may choose. With two, they only pay each other.
    pub choosers: usize,
    /// `seen by` and `show`.
    pub secrets: bool,
    /// Only without choosers. It may discard every round.
    pub given: bool,
    /// Loops without a bound, which end with probability 1 and have finitely many states.
    pub cycles: bool,
    /// Divisions, indices and draws that may fail.
    pub faults: bool,
}

/// Rules whose rounds can go a few thousand ways at most, cycles aside.
pub fn random_program(seed: u64, recipe: Recipe) -> String {
    const MOST_PATHS: f64 = 4000.0;
    let mut writer = Writer { state: seed, recipe, laps: 1.0, ..Writer::default() };
    writer.budget = MOST_PATHS.ln();
    writer.program()
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Whole,
    Fraction,
    Truth,
    Colour,
    Player,
    /// Whole numbers, perhaps none.
    List,
}
use Kind::*;

#[derive(Clone)]
struct Variable {
    name: String,
    kind: Kind,
    is_changeable: bool,
}

#[derive(Clone)]
struct Function {
    name: String,
    parameters: Vec<Kind>,
    result: Kind,
    cost: f64,
    is_pure: bool,
}

#[derive(Default)]
struct Writer {
    state: u64,
    recipe: Recipe,
    /// The logarithm of how many more ways a round may branch.
    budget: f64,
    /// How often the present code may run in one round.
    laps: f64,
    names: usize,
    variables: Vec<Variable>,
    functions: Vec<Function>,
    is_pure: bool,
    in_loop: bool,
    in_cycle: bool,
    /// The result of the function that is being written.
    result: Option<Kind>,
}

const PRELUDE: &str = "players ann, bob
enum Colour { red, green, blue }
param size = 2
fn deal(var cards, n) { return draw(cards, min(n, len(cards))) }
fn top(var cards) {
  if len(cards) == 0 { return 0 }
  return draw(cards)
}
fn hits(dice, least) { return len([die for die in dice if die >= least]) }
fn either(test, a, b) { return if test { a } else { b } }
fn streak(most) {
  if most == 0 or chance(1/3) { return 0 }
  return 1 + streak(most - 1)
}
";

// In a template, `$W` stands for a whole number, and so on by the kinds' first letters. `$n` is a
// small count, `$c` a comparison, and `$k` the deck. A template that ends in `@n`
// branches in at most n ways, and one that ends in `!` may fail.
#[rustfmt::skip]
const WHOLES: &[&str] = &[
    "($W + $W)", "($W - $W)", "($W * $n)", "($W % 3)", "($W // 2)", "abs($W)", "(-$W)", "($n ^ 2)",
    "min($W, $W)", "max($W, $W, $n)", "floor($F)", "ceil($F)", "(if $T { $W } else { $W })",
    "len($L)", "sum($L)", "sum($L)", "count($L, $W)", "max($L + [0])", "min([3] + $L)",
    "len(unique($L))", "sum(highest($L, $n))", "sum(lowest($L, size))", "hits($L, $W)",
    "sort($L + [2, 3])[1]", "[4, 7][$P]", "[1, 2, 4][$C]", "($W, $T)[0]", "either($T, $W, $W)",
    "d2@2", "d4@4", "2d3@5", "pick(0..2)@3", "pick([0, 1, 5, 7], [1, 1/2, 0, 2])@3",
    "streak(2)@3", "explode(1, 2, 2)@4", "max(roll(3, 4))@20", "roll(3, 3)[$n - 1]@10",
    "top($k)@6", "(top($k) % 2)@6", "len($k)",
    "($W // $W)!", "$L[$W]!", "max($L)!", "min($L)!", "draw($k)@6!", "(6 // (draw($k) - 2))@6!",
];
#[rustfmt::skip]
const FRACTIONS: &[&str] = &["($W / 3)", "($F + $F)", "($F * 0.5)", "(2 ^ -$n)", "$W", "($F / $W)!"];
#[rustfmt::skip]
const TRUTHS: &[&str] = &[
    "($W $c $W)", "($W $c $n)", "($F $c $F)", "($C $c $C)", "($P == $P)", "($L $c $L)", "(not $T)",
    "($T and $T)", "($T or $T)", "($W in $L)", "($n not in $L)", "either($T, $T, $T)",
    "chance(1/3)@2", "chance(0.5)@2", "chance($W % 3 / 2)@2", "(top($k) > 3)@6", "chance($F)@2!",
];
#[rustfmt::skip]
const COLOURS: &[&str] = &["max($C, $C)", "either($T, $C, $C)", "pick(Colour)@3", "pick([red, red, blue])@2"];
const PLAYERS: &[&str] = &["next($P)", "(if $T { $P } else { $P })", "pick(players)@2"];
#[rustfmt::skip]
const LISTS: &[&str] = &[
    "[$W, $W]", "[$W; $n]", "(1..$n)", "($L + $L)", "sort($L)", "unique($L)", "highest($L, $n)",
    "lowest($L, $n)", "without($L, $L)", "($L + [1, 2])[0..1]", "(if $T { $L } else { $L })",
    "roll(2, 4)@10", "roll(3, 3)@10", "roll(4, 4)@35", "roll($n, [0, 0, 1, 3])@10", "roll(5, 3)@21",
    "roll($W % 3, 3)@6", "reroll(2, 3, [1])@6", "shuffle([1, 2, 2])@3", "deal($k, 2)@18",
    "deal($k, $n)@28", "[top($k)]@6", "$k", "draw($k, 2)@18!", "highest($L, $W)!", "$L[1..]!",
];

impl Writer {
    /// SplitMix64.
    fn below(&mut self, bound: usize) -> usize {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ self.state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % bound as u64) as usize
    }

    fn one_of<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    fn any_kind(&mut self) -> Kind {
        self.one_of(&[Whole, Whole, Whole, List, List, List, List, Truth, Fraction, Colour, Player])
    }

    fn declare(&mut self, kind: Kind, is_changeable: bool) -> String {
        self.names += 1;
        let name = format!("v{}", self.names);
        self.variables.push(Variable { name: name.clone(), kind, is_changeable });
        name
    }

    /// Takes a cost out of the budget, if it is there.
    fn afford(&mut self, cost: f64) -> bool {
        let is_affordable = !self.is_pure && cost * self.laps <= self.budget;
        if is_affordable {
            self.budget -= cost * self.laps;
        }
        is_affordable
    }

    /// Writes code that runs `laps` times, and whose variables end with it.
    fn scoped(&mut self, laps: f64, inner: impl FnOnce(&mut Self) -> String) -> String {
        let outer = (self.variables.len(), self.laps, self.in_loop, self.in_cycle, self.is_pure);
        self.laps *= laps;
        let text = inner(self);
        self.variables.truncate(outer.0);
        (_, self.laps, self.in_loop, self.in_cycle, self.is_pure) = outer;
        text
    }

    fn program(&mut self) -> String {
        let mut text = PRELUDE.to_owned();
        text += "var deck = [3, 1, 2, 6, 2, 4, 5]\nvar count = 0\nvar takings = 0\n";
        // Best play is refused for a player whom no line pays.
        text += if self.recipe.choosers > 0 { "pay 0 from ann to bob\n" } else { "" };
        let mut reports = vec!["count".to_owned(), "takings".to_owned()];
        for kind in [Whole, self.any_kind(), self.any_kind()] {
            let value = self.expression(kind, 1) + &self.audience();
            text += &format!("var {} = {value}\n", self.declare(kind, true));
        }
        // Functions may stop the round, so none is called before the reported variables are set.
        let early = std::mem::take(&mut self.variables);
        for _ in 0..self.below(3) {
            text += &self.function();
        }
        self.variables = early.clone();
        for _ in 0..2 + self.below(5) {
            text += &self.statement(2);
        }
        let last = self.expression(Whole, 3);
        text += &format!("takings += {last}\n");
        (self.is_pure, self.variables) = (true, early);
        for index in 0..1 + self.below(2) {
            let kind = self.one_of(&[Whole, Whole, Fraction, Truth, Colour, Player]);
            reports.push(format!("r{index} = {}", self.expression(kind, 2)));
        }
        text + &reports.iter().map(|report| format!("report {report}\n")).collect::<String>()
    }

    fn function(&mut self) -> String {
        let name = format!("f{}", self.functions.len());
        let parameters: Vec<_> = (0..1 + self.below(2)).map(|_| self.any_kind()).collect();
        let (result, is_pure) = (self.any_kind(), self.below(2) == 0);
        let (outer, allowed) = (self.budget, self.budget / 2.0);
        (self.budget, self.result) = (allowed, Some(result));
        let text = self.scoped(1.0, |writer| {
            writer.is_pure = is_pure;
            let names: Vec<_> =
                parameters.iter().map(|&kind| writer.declare(kind, false)).collect();
            let body: String = (0..writer.below(3)).map(|_| writer.statement(1)).collect();
            let value = writer.expression(result, 2);
            format!("fn {name}({}) {{\n{body}return {value}\n}}\n", names.join(", "))
        });
        self.functions.push(Function {
            name,
            parameters,
            result,
            cost: allowed - self.budget,
            is_pure,
        });
        (self.budget, self.result) = (outer, None);
        text
    }

    fn block(&mut self, depth: usize) -> String {
        self.scoped(1.0, |writer| {
            let body: String = (0..1 + writer.below(3)).map(|_| writer.statement(depth)).collect();
            format!("{{\n{body}}}")
        })
    }

    fn statement(&mut self, depth: usize) -> String {
        loop {
            if let Some(statement) = self.try_statement(depth) {
                return statement + "\n";
            }
        }
    }

    fn try_statement(&mut self, depth: usize) -> Option<String> {
        let (acts, is_top) = (!self.is_pure, self.result.is_none());
        let template = match self.below(24) {
            0..6 => {
                let (kind, is_changeable) = (self.any_kind(), self.below(3) == 0);
                let value = self.expression(kind, 2) + &self.audience();
                let keyword = if is_changeable { "var" } else { "let" };
                return Some(format!("{keyword} {} = {value}", self.declare(kind, is_changeable)));
            }
            6..10 => return self.assignment(),
            10 | 11 if depth > 0 => {
                let (condition, then) = (self.expression(Truth, 2), self.block(depth - 1));
                let rest = if self.below(2) == 0 { self.block(depth - 1) } else { "{ }".into() };
                return Some(format!("if {condition} {then} else {rest}"));
            }
            12..15 if depth > 0 => return self.repetition(depth - 1),
            15 if is_top => self.one_of(&["count += 1", "count += abs($W)", "takings -= $F"]),
            16 | 17 if acts && self.recipe.choosers == 2 => "pay $F from ann to bob",
            16 | 17 if acts => {
                self.one_of(&["pay $W to ann", "pay $F from $P", "pay $W from $P to $P"])
            }
            18 if self.in_loop => self.one_of(&["if $T { break }", "if $T { continue }"]),
            19 if acts && self.recipe.choosers == 2 => "if $T { stop }",
            19 if acts => self.one_of(&["if $T { stop }", "if $T { win $P }"]),
            20 if acts && self.recipe.given => "given $T or $T",
            20 if acts && self.recipe.secrets => self.one_of(&["show $W", "show $T to $P"]),
            21 => {
                let (condition, value) =
                    (self.expression(Truth, 1), self.expression(self.result?, 2));
                return Some(format!("if {condition} {{ return {value} }}"));
            }
            22 => {
                let value = self.fill("($W, $T)", 1);
                let names = [Whole, Truth].map(|kind| self.declare(kind, false));
                return Some(format!("let ({}) = {value}", names.join(", ")));
            }
            23 if is_top => {
                "for die in $L { if die > $n { count += 1 } else { takings += die % 2 } }"
            }
            _ => return None,
        };
        Some(self.fill(template, 2))
    }

    fn audience(&mut self) -> String {
        if !self.recipe.secrets || self.below(4) == 0 {
            return String::new();
        }
        format!(" seen by {}", self.one_of(&["ann", "bob", "nobody", "ann, bob"]))
    }

    fn assignment(&mut self) -> Option<String> {
        let mut changeable = self.variables.clone();
        changeable.retain(|variable| variable.is_changeable);
        let Variable { name, kind, .. } = changeable.get(self.below(changeable.len().max(1)))?;
        let template = match kind {
            Whole | Fraction if self.in_cycle => "_ = $W % 3",
            List if self.in_cycle => return None,
            Whole => self.one_of(&["_ = $W", "_ += $W", "_ -= $W", "_ *= $n"]),
            List => {
                self.one_of(&["_ = $L", "_ += [$W]", "_ = _ + $L", "if len(_) > 1 { _[1] += $W }"])
            }
            Fraction => self.one_of(&["_ = $F", "_ += $F"]),
            Truth => "_ = $T",
            Colour => "_ = $C",
            Player => "_ = $P",
        };
        Some(self.fill(&template.replace('_', name), 2))
    }

    fn repetition(&mut self, depth: usize) -> Option<String> {
        let (variable, head, laps) = match self.below(if self.recipe.cycles { 6 } else { 3 }) {
            0 => (Some(Whole), self.fill("1..$n", 0), 3.0),
            1 => (Some(Whole), self.fill("highest($L, 2)", 1), 2.0),
            2 => (Some(Player), "players".into(), 2.0),
            _ if self.in_cycle || !self.afford(1.0) => return None,
            _ => (None, self.fill("while chance($n / 5)", 0), 1.5),
        };
        Some(self.scoped(laps, |writer| {
            writer.in_loop = true;
            writer.in_cycle |= variable.is_none();
            match variable.map(|kind| writer.declare(kind, false)) {
                Some(name) => format!("for {name} in {head} {}", writer.block(depth)),
                None => format!("{head} {}", writer.block(depth)),
            }
        }))
    }

    fn expression(&mut self, kind: Kind, depth: usize) -> String {
        loop {
            if let Some(expression) = self.try_expression(kind, depth) {
                return expression;
            }
        }
    }

    fn try_expression(&mut self, kind: Kind, depth: usize) -> Option<String> {
        let (templates, literals): (_, &[&str]) = match kind {
            Whole => (WHOLES, &["0", "1", "2", "3", "size"]),
            Fraction => (FRACTIONS, &["(1/2)", "0.25", "2"]),
            Truth => (TRUTHS, &["true", "false"]),
            Colour => (COLOURS, &["red", "green", "blue"]),
            Player => (PLAYERS, &["ann", "bob"]),
            List => (LISTS, &["[]", "[2, 1, 2]"]),
        };
        match self.below(24) {
            0 if depth == 0 || self.below(2) == 0 => Some(self.one_of(literals).into()),
            1..8 if depth == 0 || self.below(2) == 0 => {
                let known = self.variables.iter().filter(|variable| variable.kind == kind);
                let names: Vec<_> = known.rev().take(3).map(|one| one.name.clone()).collect();
                (!names.is_empty()).then(|| self.one_of(&names))
            }
            8 | 9 if depth > 0 => self.call(kind, depth - 1),
            10..13 if depth > 0 && matches!(kind, List | Truth) => {
                self.comprehension(kind, depth - 1)
            }
            13..16 if self.recipe.choosers > 0 => self.choice(kind),
            _ => {
                let template = self.one_of(templates);
                let (template, may_fail) =
                    (template.trim_end_matches('!'), template.ends_with('!'));
                let (template, ways) = template.split_once('@').unwrap_or((template, ""));
                let needs_operands = template.contains(['W', 'F', 'T', 'L', 'P', 'C']);
                let is_refused = may_fail && !self.recipe.faults
                    || depth == 0 && needs_operands
                    || template.contains("$k") && self.result.is_some()
                    || ways.parse().is_ok_and(|ways: f64| !self.afford(ways.ln()));
                (!is_refused).then(|| self.fill(template, depth.saturating_sub(1)))
            }
        }
    }

    fn choice(&mut self, kind: Kind) -> Option<String> {
        let options = match kind {
            Whole => self.one_of(&["[0, 1]", "[1, 3, 1]", "[$W, 2]"]),
            Truth => "[true, false]",
            Colour => "[red, blue]",
            _ => return None,
        };
        let chooser = if self.recipe.choosers == 1 { "ann" } else { "$P" };
        self.afford(2f64.ln()).then(|| self.fill(&format!("choose({chooser}, {options})"), 0))
    }

    fn call(&mut self, kind: Kind, depth: usize) -> Option<String> {
        let mut functions = self.functions.clone();
        functions.retain(|function| function.result == kind);
        let function = functions.get(self.below(functions.len().max(1)))?;
        (function.is_pure || self.afford(function.cost)).then(|| {
            let args = function.parameters.iter().map(|&kind| self.expression(kind, depth));
            format!("{}({})", function.name, args.collect::<Vec<_>>().join(", "))
        })
    }

    fn comprehension(&mut self, kind: Kind, depth: usize) -> Option<String> {
        let is_random = self.below(4) == 0;
        let mut lists = self.variables.clone();
        lists.retain(|variable| variable.kind == List);
        if kind == List && self.below(4) == 0 {
            let list = &lists.get(self.below(lists.len().max(1)))?.name;
            let over = self.one_of(&["_", "unique(_)", "1..3"]);
            return Some(format!("[count(_, face) for face in {over}]").replace('_', list));
        }
        let over = if is_random { "1..3".into() } else { self.expression(List, depth) };
        Some(self.scoped(3.0, |writer| {
            writer.is_pure |= !is_random;
            let name = writer.declare(Whole, false);
            let template = match kind {
                List => writer.one_of(&["[$W for _]", "[$W for _ if $T]", "[x for _ if x $c $W]"]),
                _ => writer.one_of(&["any([$T for _])", "all([x $c $W for _])"]),
            };
            let template = template.replace('x', &name);
            // A `_` can stand nowhere else, since no name has one.
            writer.fill(&template, 1).replace('_', &format!("{name} in {over}"))
        }))
    }

    fn fill(&mut self, template: &str, depth: usize) -> String {
        let mut pieces = template.split('$');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            text += &match &piece[..1] {
                "W" => self.expression(Whole, depth),
                "F" => self.expression(Fraction, depth),
                "T" => self.expression(Truth, depth),
                "C" => self.expression(Colour, depth),
                "P" => self.expression(Player, depth),
                "L" => self.expression(List, depth),
                "n" => (1 + self.below(3)).to_string(),
                "c" => self.one_of(&["==", "!=", "<", "<=", ">", ">="]).into(),
                _ => "deck".into(),
            };
            text += &piece[1..];
        }
        text
    }
}
