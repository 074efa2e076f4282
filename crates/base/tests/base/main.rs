//! Arithmetic on errors is held to exact arithmetic on values within them.

use dashu::rational::RBig;
use fairground_base::Number;
use fairground_base::number::{self, Misread};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

fn ratio(float: f64) -> RBig {
    float.try_into().unwrap()
}

/// A truth, and a number that covers it, often only just.
fn covered(luck: &mut impl Rng) -> (RBig, Number) {
    let value = luck.random_range(-1.0..1.0) * 10f64.powi(luck.random_range(-4..5));
    let error = 10f64.powi(luck.random_range(-18..2));
    let truth = ratio(value) + ratio(error) * ratio([-1.0, 1.0, 0.3][luck.random_range(0..3)]);
    match luck.random_range(0..4) {
        0 => (&truth / RBig::from(3), Number::Exact(truth / RBig::from(3))),
        _ => (truth, Number::Bounded { value, error }),
    }
}

#[test]
fn every_bound_holds_the_truth() {
    let (mut luck, mut proven) = (Xoshiro256PlusPlus::seed_from_u64(1), 0);
    for _ in 0..2000 {
        let ((x, a), (y, b)) = (covered(&mut luck), covered(&mut luck));
        let results = [
            (&x + &y, &a + &b),
            (&x - &y, &a - &b),
            (&x * &y, &a * &b),
            (&x / &y, &a / &b),
            (x.clone().max(y.clone()), a.max(&b)),
            (x.clone().min(y.clone()), a.min(&b)),
            (x.clone().max(-&x), a.abs()),
            (x.floor().into(), a.floor()),
            (x.ceil().into(), a.ceil()),
            (&x * &x * &x, a.pow(3)),
            (RBig::ONE / (&x * &x), a.pow(-2)),
            (x.clone().max(-&x), (&a * &a).sqrt()),
            (&x + &y, a.widened(&b)),
        ];
        for (at, (truth, result)) in results.into_iter().enumerate() {
            match result {
                Number::Exact(exact) => assert_eq!(exact, truth),
                Number::Bounded { value, error } => {
                    let ends = ratio(value) - ratio(error)..=ratio(value) + ratio(error);
                    assert!(ends.contains(&truth), "{at}: {a:?} and {b:?} give {result:?}");
                    proven += 1;
                }
                _ => assert!([3, 10].contains(&at), "{at}: {a:?} and {b:?} give {result:?}"),
            }
        }
        assert!(a.compare(&b).unwrap().contains(&x.cmp(&y)));
    }
    assert!(proven > 18_000, "{proven}");
}

#[test]
fn an_estimate_never_passes_for_a_proof() {
    let sample = Number::Estimate { value: 0.5, margin: 0.01 };
    let bound = Number::Bounded { value: 2.0, error: 1e-9 };
    for result in [&sample + &bound, &bound * &sample, Number::total([&sample, &bound])] {
        assert!(matches!(result, Number::Estimate { margin: 0.01.., .. }), "{result:?}");
        assert_eq!(result.error(), None);
    }
    assert_eq!(&sample - &Number::Unknown(2.0), Number::Unknown(-1.5));
    assert_eq!(Number::Unknown(1.0).compare(&bound), None);
    assert_eq!(number::text(&sample), "~0.5 ± 0.02");
}

#[test]
fn numbers_are_read_as_written() {
    let read = |text| number::read(text, 1000).map(|it| (it.value.to_string(), it.places));
    for (text, value, places) in
        [("1_000", "1000", 0), ("-2/4", "-1/2", 0), ("-.250", "-1/4", 3), ("15E-1", "3/2", 1)]
    {
        assert_eq!(read(text), Ok((value.to_owned(), places)));
    }
    for text in ["", ".", "1.-5", "1/-2", "0x10", "1e", "--1"] {
        assert_eq!(read(text), Err(Misread::NotANumber), "{text}");
    }
    assert_eq!(read("1/0"), Err(Misread::ZeroDenominator));
    assert_eq!(read("1e1001"), Err(Misread::TooLarge));
}

#[test]
fn json_says_what_is_known() {
    let json = |number: Number| serde_json::to_string(&number).unwrap();
    let half = Number::Exact("17/2".parse().unwrap());
    assert_eq!(json(half), r#"{"exact":"17/2","approx":8.5,"error":0}"#);
    let bound = Number::Bounded { value: 0.5, error: 0.25 };
    assert_eq!(json(bound), r#"{"exact":null,"approx":0.5,"error":0.25}"#);
    assert_eq!(json(Number::Undefined), r#"{"exact":null,"approx":null,"error":null}"#);
    let tiny = Number::Exact(number::power_of_ten(-400));
    assert!(json(tiny).ends_with(r#""approx":0.0,"error":0,"decimal":"1e-400"}"#));
}
