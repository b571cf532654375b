//! Training, saving and resuming through the library.

use counterfold::cfr::Algorithm;
use counterfold::game::{Kuhn, Leduc};
use counterfold::train::{Destination, Limits, Observer, Plan, Point, Run, Settings, Stopped};

use crate::common::Sandbox;

#[test]
#[expect(clippy::needless_borrows_for_generic_args, reason = "a borrowed game must work too")]
fn a_game_in_code_resumes_only_with_the_same_rules() {
    for algorithm in [Algorithm::CfrPlus, Algorithm::Mccfr] {
        let (sandbox, limits) = (Sandbox::default(), Limits::default());
        let (game, path) = (Kuhn::default(), sandbox.path("run.cfr"));
        let mut run = Run::with_game(&game, &Settings::new(algorithm), &limits).unwrap();
        run.train(&Plan::iterations(8), None, &mut ()).unwrap();
        run.save(&Destination::create(&path).unwrap()).unwrap();
        let unbroken = run.train(&Plan::iterations(20), None, &mut ()).unwrap();

        let mut resumed = Run::resume_with_game(&path, &game, &limits).unwrap();
        assert_eq!(resumed.iterations(), 8);
        let outcome = resumed.train(&Plan::iterations(20), None, &mut ()).unwrap();
        assert_eq!((outcome.digest, outcome.evaluation), (unbroken.digest, unbroken.evaluation));

        let error = Run::resume_with_game(&path, &Leduc::default(), &limits).err().unwrap();
        assert!(error.to_string().contains("another game"), "{error}");
        sandbox.refuses("resume run.cfr", &["resume_with_game"]);
    }
}

/// Stops the run at its third measurement.
#[derive(Default)]
struct Impatient(Vec<Point>);

impl Observer for Impatient {
    fn measured(&mut self, point: &Point) {
        self.0.push(point.clone());
    }

    fn interrupted(&self) -> bool {
        self.0.len() == 3
    }
}

#[test]
fn an_observer_sees_each_measurement_and_may_interrupt() {
    let (sandbox, limits) = (Sandbox::default(), Limits::default());
    let game = counterfold::Definition::new("kuhn").unwrap().with_param("players", 3);
    let mut run = Run::new(&game, &Settings::default(), &limits).unwrap();
    let (mut plan, mut observer) = (Plan::iterations(1000), Impatient::default());
    plan.eval_every = 4.try_into().ok();
    let destination = Destination::create(sandbox.path("run.cfr")).unwrap();
    let outcome = run.train(&plan, Some(&destination), &mut observer).unwrap();
    assert_eq!((outcome.stopped, outcome.iterations), (Stopped::Interrupted, 12));
    assert_eq!(Run::resume(destination.path(), &limits).unwrap().history(), observer.0);
}
