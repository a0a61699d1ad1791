src_files += files(
  'audit.c',
  'map_truth.c',
  'simulate.c',
  'trial.c',
  'trial_sample.c',
  'truth.c',
)
