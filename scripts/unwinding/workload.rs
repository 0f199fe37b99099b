// Work with many kinds of stack: threads, recursion, closures, allocation, the vDSO and caught panics.

use std::collections::{BTreeMap, HashMap};
use std::hint::black_box;
use std::time::Instant;
use std::{panic, thread};

#[inline(never)]
fn descend(depth: u32) -> usize {
    if depth == 0 {
        panic::resume_unwind(Box::new("the bottom"));
    }
    let text = black_box(format!("level {depth}"));
    descend(depth - 1) + text.len()
}

fn count_words() {
    let mut counts = HashMap::new();
    for i in 0..2000 {
        *counts.entry(format!("word{}", i * 7919 % 1000)).or_insert(0) += 1;
    }
    let mut words: Vec<_> = counts.keys().cloned().collect();
    words.sort();
    black_box(words.into_iter().zip(0..).collect::<BTreeMap<_, _>>());
}

fn work() {
    for _ in 0..1200 {
        count_words();
        black_box(panic::catch_unwind(|| descend(30)).is_err());
        for _ in 0..1000 {
            black_box(Instant::now());
        }
    }
}

fn main() {
    let other = thread::spawn(work);
    work();
    other.join().unwrap();
}
