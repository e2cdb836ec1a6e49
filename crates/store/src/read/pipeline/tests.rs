use std::sync::Barrier;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::*;

type Job = (usize, usize);

/// Returns the jobs that were committed, in order, and how the run ended.
fn committed(
    threads: usize,
    can_start_early: &[bool],
    produce: ProduceJobs<'_, Job>,
) -> (Vec<Job>, Result<(), ReadError>) {
    let mut jobs = Vec::new();
    let tasks_run = &AtomicUsize::new(0);
    let commit = &mut |job| {
        jobs.push(job);
        let task: PipelineTask<'_> = Box::new(|_| {
            tasks_run.fetch_add(1, Ordering::Relaxed);
            Ok(())
        });
        Ok(vec![task])
    };
    let ending =
        run(threads, ReadPipelineStages { can_start_early, produce, parse: &|job| job, commit });
    assert!(ending.is_err() || tasks_run.load(Ordering::Relaxed) == jobs.len());
    (jobs, ending)
}

#[test]
fn jobs_of_any_size_are_committed_in_input_order() {
    let jobs_of = |source: usize| [0, 1, 300, 2, 40][source % 5];
    let expected: Vec<Job> =
        (0..30).flat_map(|source| (0..jobs_of(source)).map(move |job| (source, job))).collect();
    let can_start_early: Vec<_> = (0..30).map(|source| source % 7 != 3).collect();

    for threads in [1, 2, 3, 16] {
        for bytes in [1, BYTES_AHEAD / 20, 100 * BYTES_AHEAD] {
            let (jobs, ending) = committed(threads, &can_start_early, &|source, submit| {
                (0..jobs_of(source)).try_for_each(|job| submit((source, job), bytes))
            });
            assert!(ending.is_ok() && jobs == expected, "{threads} threads, jobs of {bytes} bytes");
        }
    }
}

#[test]
fn sources_are_read_side_by_side_and_the_first_error_counts() {
    // No source gets past this barrier until all sources are being read.
    let all_open = Barrier::new(3);
    let (jobs, ending) = committed(3, &[true; 3], &|source, submit| {
        all_open.wait();
        submit((source, 0), 1)?;
        if source == 0 { Ok(()) } else { Err(ReadError::Missing { path: source.to_string() }) }
    });
    assert_eq!(jobs, [(0, 0), (1, 0)]);
    assert!(matches!(ending, Err(ReadError::Missing { path }) if path == "1"));
}

#[test]
fn a_pipe_is_not_opened_after_a_failure() {
    let (_, ending) = committed(4, &[true, false], &|source, submit| {
        assert_eq!(source, 0);
        (0..100).try_for_each(|job| submit((source, job), 1))?;
        Err(Cancelled.into())
    });
    assert!(ending.is_err());
}
