//! Five small problems with planted bugs, for the shrinker to find.
//!
//! The program's file name is `PROBLEM-ROLE`. The role is `maker`, `validator`, `reference`,
//! or the name of a bug. Each problem's reader is strict, so it is the validator too.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap, VecDeque};
use std::ops::RangeInclusive;
use std::{env, io, process};

const E9: i64 = 1_000_000_000;

fn require(valid: bool) {
    if !valid {
        process::exit(1);
    }
}

struct Input<'a>(&'a str);

impl<'a> Input<'a> {
    fn line(&mut self) -> &'a str {
        require(self.0.contains('\n'));
        let (line, rest) = self.0.split_once('\n').unwrap();
        self.0 = rest;
        line
    }

    fn numbers(&mut self, count: usize, bounds: RangeInclusive<i64>) -> Vec<i64> {
        let line = self.line();
        let numbers: Vec<i64> = line.split(' ').flat_map(str::parse).collect();
        require(numbers.len() == count && spaced(&numbers) == line);
        require(numbers.iter().all(|number| bounds.contains(number)));
        numbers
    }

    fn sizes<const N: usize>(&mut self, most: usize) -> [usize; N] {
        let numbers = self.numbers(N, 1..=most as i64);
        std::array::from_fn(|i| numbers[i] as usize)
    }

    fn word(&mut self, alphabet: &str) -> &'a [u8] {
        let word = self.line();
        require(!word.is_empty() && word.chars().all(|letter| alphabet.contains(letter)));
        word.as_bytes()
    }
}

fn spaced(numbers: &[i64]) -> String {
    let words: Vec<_> = numbers.iter().map(i64::to_string).collect();
    words.join(" ")
}

/// `n q`, the values, then `q` ranges `l r`: the largest sum of a non-empty run in each.
fn array(input: &mut Input, bug: &str) -> Vec<i64> {
    let [n, q] = input.sizes(10_000);
    let values = input.numbers(n, -E9..=E9);
    let answer = |_| {
        let [l, r] = input.sizes(n);
        require(l <= r);
        let (mut best, mut run) = (if bug == "empty_run" { 0 } else { i64::MIN }, 0);
        for value in &values[l - 1..r] {
            run = run.max(0) + value;
            if bug == "sums_in_32_bits" {
                run = i64::from(run as i32);
            }
            best = best.max(run);
        }
        best
    };
    (0..q).map(answer).collect()
}

/// A number of cases, each a word: the length of its longest palindrome.
fn string(input: &mut Input, bug: &str) -> Vec<i64> {
    let [cases] = input.sizes(10_000);
    let answer = |_| {
        let word = input.word("abcdefghijklmnopqrstuvwxyz");
        let first = usize::from(bug == "misses_first_letter");
        let mut best = 1;
        for centre in 0..word.len() {
            for width in usize::from(bug == "odd_lengths_only")..=1 {
                let (mut l, mut r) = (centre, centre + width);
                while l > first && r < word.len() && word[l - 1] == word[r] {
                    (l, r) = (l - 1, r + 1);
                }
                best = best.max(r - l);
            }
        }
        best as i64
    };
    (0..cases).map(answer).collect()
}

/// `h w`, then a grid in which 1 is a wall: the fewest steps from corner to corner, or -1.
fn grid(input: &mut Input, bug: &str) -> Vec<i64> {
    let [h, w] = input.sizes(100);
    let walls: Vec<_> = (0..h).map(|_| input.numbers(w, 0..=1)).collect();
    let moves = [(0, 1), (1, 0), (0, -1), (-1, 0)];
    let moves = &moves[..if bug == "right_and_down_only" { 2 } else { 4 }];
    let stride = if bug == "stride_is_height" { h } else { w };
    let mut steps = vec![-1; 100 * 100];
    let mut queue = VecDeque::from([(0, 0, 0)]);
    while let Some((y, x, far)) = queue.pop_front() {
        if y < h && x < w && walls[y][x] == 0 && steps[y * stride + x] < 0 {
            steps[y * stride + x] = far;
            for &(dy, dx) in moves {
                queue.push_back((
                    y.wrapping_add_signed(dy),
                    x.wrapping_add_signed(dx),
                    far + 1,
                ));
            }
        }
    }
    vec![steps[(h - 1) * stride + w - 1]]
}

type Graph = Vec<Vec<(usize, i64)>>;

/// Dijkstra's algorithm; -1 where there is no path.
fn distances(graph: &Graph, start: usize, bug: &str) -> Vec<i64> {
    let mut far = vec![-1; graph.len()];
    far[start] = 0;
    let mut heap = BinaryHeap::from([Reverse((0, start))]);
    while let Some(Reverse((here, from))) = heap.pop() {
        for &(to, weight) in &graph[from] {
            if far[to] < 0 || bug != "settles_on_push" && here + weight < far[to] {
                far[to] = here + weight;
                heap.push(Reverse((far[to], to)));
            }
        }
    }
    far
}

/// Reads the `m` edges of a simple connected graph, and returns them as the bug sees them.
fn edges(input: &mut Input, n: usize, m: usize, weighted: bool, bug: &str) -> Graph {
    let (mut graph, mut directed) = (vec![Vec::new(); n], vec![Vec::new(); n]);
    let mut seen = BTreeSet::new();
    for _ in 0..m {
        let edge = input.numbers(2 + usize::from(weighted), 1..=E9);
        let (a, b) = (edge[0] as usize - 1, edge[1] as usize - 1);
        require(a < n && b < n && a != b && seen.insert((a.min(b), a.max(b))));
        let weight = *edge.get(2).unwrap_or(&1);
        graph[a].push((b, weight));
        graph[b].push((a, weight));
        directed[a].push((b, weight));
    }
    require(!distances(&graph, 0, "").contains(&-1));
    if bug == "one_way_edges" {
        directed
    } else {
        graph
    }
}

/// `n`, then `n - 1` edges: the diameter.
fn tree(input: &mut Input, bug: &str) -> Vec<i64> {
    let [n] = input.sizes(10_000);
    let tree = edges(input, n, n - 1, false, bug);
    let mut depths = distances(&tree, 0, bug);
    if bug == "two_deepest" {
        depths.sort_unstable();
        return vec![depths.iter().rev().take(2).sum()];
    }
    let end = (0..n).max_by_key(|&vertex| depths[vertex]).unwrap();
    let start = if bug == "one_search" { 0 } else { end };
    vec![distances(&tree, start, bug).into_iter().max().unwrap()]
}

/// `n m`, then `m` weighted edges: how far each vertex is from the first.
fn graph(input: &mut Input, bug: &str) -> Vec<i64> {
    let [n, m] = input.sizes(10_000);
    distances(&edges(input, n, m, true, bug), 0, bug)
}

struct Random(u64);

impl Random {
    fn within(&mut self, low: i64, high: i64) -> i64 {
        self.0 = self
            .0
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        low + (self.0 >> 32) as i64 % (high - low + 1)
    }

    /// The edges of a simple connected graph, its vertices named at random.
    fn edges(&mut self, n: i64, m: usize) -> Vec<[i64; 2]> {
        let mut names: Vec<i64> = (1..=n).collect();
        names.sort_by_cached_key(|_| self.within(0, E9));
        let mut pairs: BTreeSet<_> = (1..n).map(|b| [self.within(0, b - 1), b]).collect();
        while pairs.len() < m {
            let b = self.within(1, n - 1);
            pairs.insert([self.within(0, b - 1), b]);
        }
        let named = |pair: [i64; 2]| pair.map(|end| names[end as usize]);
        let mut edges: Vec<_> = pairs.into_iter().map(named).collect();
        edges.sort_by_cached_key(|_| self.within(0, E9));
        edges
    }
}

fn make(problem: &str, random: &mut Random) {
    let print = |numbers: &[i64]| println!("{}", spaced(numbers));
    match problem {
        "array" => {
            print(&[600, 400]);
            print(&[(); 600].map(|()| random.within(-E9, E9)));
            for _ in 0..400 {
                let l = random.within(1, 600);
                print(&[l, random.within(l, 600)]);
            }
        }
        "string" => {
            print(&[1000]);
            for _ in 0..1000 {
                let letters = (0..random.within(10, 60)).map(|_| random.within(0, 3) as u8);
                let word: String = letters.map(|letter| char::from(b'a' + letter)).collect();
                println!("{word}");
            }
        }
        "grid" => {
            print(&[30, 40]);
            for _ in 0..30 {
                print(&[(); 40].map(|()| i64::from(random.within(0, 9) < 3)));
            }
        }
        "tree" => {
            print(&[600]);
            random.edges(600, 599).iter().for_each(|edge| print(edge));
        }
        _ => {
            print(&[200, 500]);
            for [a, b] in random.edges(200, 500) {
                print(&[a, b, random.within(1, E9)]);
            }
        }
    }
}

fn main() {
    let arguments: Vec<String> = env::args().collect();
    let name = arguments[0].rsplit('/').next().unwrap();
    let (problem, role) = name.split_once('-').expect("PROBLEM-ROLE");
    if role == "maker" {
        return make(problem, &mut Random(arguments[1].parse().expect("a seed")));
    }
    let solve = match problem {
        "array" => array,
        "string" => string,
        "grid" => grid,
        "tree" => tree,
        _ => graph,
    };
    let text = io::read_to_string(io::stdin()).unwrap();
    let mut input = Input(&text);
    let answers = solve(&mut input, role);
    require(input.0.is_empty());
    if role != "validator" {
        println!("{}", spaced(&answers));
    }
}
