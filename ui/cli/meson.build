ui_files += files(
  'command.c',
  'console.c',
)
