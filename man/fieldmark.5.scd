fieldmark(5)

# NAME

fieldmark - the format of a session file

# DESCRIPTION

A session is one SQLite 3 database, whose *application_id* is 0x466d726b
("Fmrk") and whose *user_version* is its format. This page describes format 2.
Every later fieldmark opens it whole; a newer format is refused unaltered.

A file of format 1 is read as it is, and is migrated in the transaction that
first changes it. It has no table *history* and no events of the kinds mixed,
strike, part, sample, reset, redo, colour and exchange. Its *settings* are one row
with a column per key.

Its core is an append-only log of events. The labels in force, the score
matrix F and the next query all follow from it. Source files are known by
their path, relative to the session file, and by a hash of their content. Their
pixels are not stored, but *large scenes leave a small preview* in the session,
and regions their outlines: mind that before you share one.

Other programs may read the file at any time, and should keep their
transactions short, because a reader holds up the next label:

```
sqlite3 hills.fm 'SELECT class, count(*) FROM labels GROUP BY class'
```

That works without the source files. Leave writing to fieldmark.

# VIEWS

*labels* (item, class_id, class, who, time)
	The one label in force for each item that has one.

*classes* (id, name)
	The classes that exist now. Ids start at 0 and are never reused.

*standing*
	The events that have not been undone.

# THE LOG

The table *events* has these columns. Times are milliseconds since 1970, UTC.

*id*
	From 1. A gap means that events were lost, as when a copy was written over
	an open session. The rest are read, and commands say how many are missing.
	An event that makes no sense, such as a label on an item that the pool
	lacks, counts as lost too. A class that began in a gap is read as
	*lost class* _id_, and can be renamed or merged; the views lack it.

*step*
	Events that are undone together, such as a page or an import, share the id
	of the first of them. It is 0 for those that cannot be undone.

*time*, *who*, *logged_by*
	When the answer was given, and by whom; and who put it in this log and can
	undo it. The two names differ for a colleague's imported answers.

*reason*
	Why the item was put before someone: *query*, *review*, *audit*, *second*
	(a second opinion), *import* or *stroke*. The model does not learn from a
	label whose reason is *stroke*; the few of a stroke that it does learn from
	have the reason *review*.

*predicted*, *confidence*
	What the model held just before the answer. NULL for an import.

*kind*, *item*, *class*, *target*, *name*
	What happened:

[[ *kind*
:< *meaning*
|  label
:  _item_ is of _class_
|  skip
:  _item_: not now
|  unusable
:  _item_ is cloud or blur; in format 1 also mixed
|  mixed
:  _item_ holds several classes
|  clear
:  _item_ has no answer any more
|  strike
:  _item_ is not of _class_
|  part
:  the pixels _name_ of _item_ are of _class_
|  sample
:  the audit drew _item_, or a pixel of it that is of _class_
|  reset
:  _item_ has no answer and no strike-outs
|  ask
:  a second opinion on _item_ is wanted
|  undo
:  the step _target_ is taken back
|  redo
:  the step _target_ stands again
|  class
:  _class_ begins, as _name_, with the key _target_
|  rename
:  _class_ is now _name_
|  colour
:  _class_ has the colour _target_, as 0xRRGGBB: its default if there is no _reason_. Without such an event the colour follows from the id
|  merge
:  _class_ ends; its labels go to the class _target_
|  remove
:  _class_ ends, and its labels with it
|  imagery
:  the pool has grown to _target_ items
|  exchange
:  the history that ends in the record _target_ was imported

An item's answer in force is its last standing label, unusable, mixed, clear or
reset that is not a second opinion; if there is none, its first second opinion. A
class whose creation was undone still exists while a standing event refers to it.
A strike-out follows its class through merges, and ends at a later label of
that class for the item.

A split region is a mixed answer followed by one part event per part, which
are in force as long as that answer is. A part's pixels are a run-length encoded
mask of the region's bounding box, row by row: the lengths of the runs, in turn
outside and inside the part, as in *2 5 3 4*. A part follows its class through
merges. If its class is removed, its pixels are predicted again.

A sample event's _name_ is its weight: the chance of its unit in a uniform draw,
divided by the chance that it had. For a point, a space and the pixel of the
scene follow, as in *0.83 412,77*. A point without a class was passed over, and
a later event on the same point corrects it. A whole item's answer is its answer
in force, which the model does not learn from until the item gets one with the
reason *query*. A sample event has the reason *audit* if it was blind, and else
*review*. Format 1's audit answers have no sample events, and are plain labels.
An exchange brings sample events only from a session that has all of our items.

# EXCHANGES

For an import of another session, each event is read as a _record_, which
names its item by its pixels and its class by the name that it had then. A
record's id is a hash of the event and of the record before it, its parent. So
copies of a file, of format 1 too, agree on what they share. An exchange has a
second parent, the last record of the other session, unless it is undone. A
record's author had seen exactly its ancestors.

The other events of an exchange's step are not records. They take the session
to the state that follows from all the records, by these rules:

- An answer replaces those that its author had seen, unless it is a second
  opinion. Of the answers that remain, the earliest by its time is in force,
  and the others are second opinions.
- A record's class follows each rename, merge and removal that came after it.
  It also follows a rename or merge made meanwhile, if both authors had seen
  that class get its name. Classes that end with one name are one class.
- Of two concurrent changes to a class, a record follows the one whose author
  had seen it; failing that, the one that is no removal; failing that, the
  earlier.
- A strike-out holds until someone who had seen it gives that label.

Those events hold only what differed at the time. So no earlier step can be undone
while the exchange stands: correct the answer instead.

*history* (id, parent, target, step, depth, time, pixels, copy, kind, reason, who, class, name)
	The records that came from other sessions, undone ones and those on items
	that this pool lacks included, so that they can be passed on. _depth_ is a
	Lamport clock. _copy_ counts the earlier items with the same pixels, and
	is 2^32 - 1 without an item. _name_ is the class's name afterwards.

# OTHER TABLES

Hashes are XXH3, 64 bits, as signed integers.

*settings* (key, value)
	The choices made by *new*, as text: *features*, *learner*, *selector*,
	*paper*, *sigma*, *alpha* and *seed*. A sigma of 0 is the neighbour graph.
	*target* is the accuracy that the annotator needs, if any.

*sources* (id, width, height, bands, images, patch, stride, transform, crs)
	An image, a scene or an array, upright. _images_ counts an array's rows and
	is 0 otherwise; _patch_ is 0 if the image is one item. For regions, _patch_ is
	the side of the square that is shown around one, and _stride_ is their size. A
	georeferenced scene has GDAL's geotransform, as six doubles, and its system as
	WKT.

*files* (id, source, size, stamp, hash, path)
	A source's files: one per band if it comes so, then a VRT's inputs or the
	like, then its side files.
	A path may lead into an archive or a file of several rasters, and then has
	that file's size and stamp. The stamp is a hash of the
	file's inode number and times; a file whose stamp differs is hashed again.
	If the hash, which is of the bytes first added, differs too, the items'
	hashes decide.

*items* (id, source, image, x, y, hash)
	The row in an array, a patch's top left corner, and a hash of the pixels,
	by which items are matched between sessions. A region has a pixel inside it
	as _x_ and _y_, and its hash is of that place and its bounding box's pixels.

*arrays* (id, name, hash, data)
	Little-endian numbers. An array is its rows' data in id order, at most 4 MiB
	per row, each row with its hash. *vectors* has a row of float32 per item, and
	*vectors.shape* the rows and columns as uint64. The arrays *pool.\**,
	*features.\** and *graph.\** hold the stretch, the fitted features, and the
	anchors, Z and Q. Q could be computed again, but is kept so that a session
	resumes at once. *preview.\** holds JPEGs of each scene of over a million
	pixels, at an eighth of its size.
	With a model, *features.network.sha256* is its hash in hexadecimal, and
	*features.network.path* its path from the session file, unless it is the
	installed one.

	*pool.regions.outlines* is there if the items are regions. It has each scene's
	tiles of 1,024 x 1,024 in reading order, and *pool.regions.tiles* the bytes of
	each as uint32. A tile holds whole regions, which may reach 512 pixels beyond
	it, and has no bytes without any. It is unsigned LEB128 numbers: the x, y, width
	and height of the box around its regions, and then each row of that box as
	runs. A run is a length and a code: 0 for no region of this tile, 1 for the
	next new one, and 2 + z for the last region in this row (at first, region 0)
	plus the difference whose zigzag code is z. *export --format ids* decodes it.

	To open sooner, a pool of 65,536 items or more may have two more. *pool.items*
	is read in place of the table *items*: per item the hash as uint64, and the
	source, image, x and y as uint32. *pool.regions.numbers* has each item's region
	as uint32, counted from 0 in its scene, tile by tile.

*changes* (step, predictions)
	How many predictions a step changed, for the chart on the screen.

# DURABILITY AND SHARING

An answer is committed, with the rollback journal and *synchronous=EXTRA*,
before it is shown as saved. After a crash, a file _SESSION_-journal may lie
beside the session: leave it, and the next command plays it back. Copy a
session while nobody is labeling, or with sqlite3's *.backup*.

An annotator claims each item on show with an open file description lock on
byte 2^40 + _id_ of the file. So a claim is not in the log, and ends with its
process.

A session file is untrusted input: its triggers and views are never run, every
array is checked against its hash, and every value against its range.

# SEE ALSO

*fieldmark*(1), *fieldmark*(7), *sqlite3*(1)
