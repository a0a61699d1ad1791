ui_files += files(
  'add.c',
  'classes.c',
  'command.c',
  'console.c',
  'interrupt.c',
  'new.c',
  'next.c',
  'recipe.c',
  'relink.c',
  'status.c',
  'status_json.c',
  'status_text.c',
)
