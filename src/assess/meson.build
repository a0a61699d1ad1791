src_files += files(
  'assessment.c',
  'audit.c',
  'estimators.c',
  'population.c',
  'reference_comparison.c',
  'sampler.c',
  'scene_truth.c',
  'simulate.c',
  'target.c',
  'trial.c',
  'trial_sample.c',
  'truth.c',
)
