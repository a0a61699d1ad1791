src_files += files(
  'arrays.c',
  'catalog.c',
  'log.c',
  'schema.c',
  'settings.c',
  'store.c',
)
