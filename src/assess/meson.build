src_files += files(
  'assessment.c',
  'audit.c',
  'comparison.c',
  'estimators.c',
  'population.c',
  'sampler.c',
  'target.c',
  'map_truth.c',
  'simulate.c',
  'trial.c',
  'trial_sample.c',
  'truth.c',
)
