src_files += files(
  'audit.c',
  'simulate.c',
  'trial.c',
  'trial_sample.c',
  'truth.c',
)
