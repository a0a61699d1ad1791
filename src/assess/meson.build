src_files += files(
  'audit.c',
  'simulate.c',
  'trial.c',
  'trial_sample.c',
  'truth.c',
  'truth_masks.c',
  'truth_names.c',
)
