fieldmark(1)

# NAME

fieldmark - label a large pool of terrain patches or digits by answering few questions

# SYNOPSIS

*fieldmark new* _SESSION_ _SOURCE_... [_OPTION_...]++
*fieldmark label* _SESSION_ [*--as* _NAME_] [*--graphics* _MODE_]++
*fieldmark status* _SESSION_ [*--json*]++
*fieldmark next* _SESSION_ [*-n* _K_] [*--as* _NAME_]++
*fieldmark classes* _SESSION_ [*add*|*rename*|*merge*|*remove* _NAME_...]++
*fieldmark import* _SESSION_ _FILE_|_FOLDER_|*-* [*--as* _NAME_] [*--force*]++
*fieldmark export* _SESSION_ [_OPTION_...]++
*fieldmark report* _SESSION_ [*--truth* _PATH_ [*--ignore* _A,B_]] [*--json*] [*-o* _FILE.html_]++
*fieldmark apply* _SESSION_ _SOURCE_... [_OPTION_...]++
*fieldmark add* _SESSION_ _SOURCE_... [_OPTION_...]++
*fieldmark relink* _SESSION_ _FOLDER_++
*fieldmark simulate* _SOURCE_... [_OPTION_...]

# DESCRIPTION

fieldmark shows the item whose label teaches it most, saves the answer, and
spreads it to similar items. After a hundred answers or so, the whole pool has
labels.

```
fieldmark new hills.fm photos/ --patch 64
fieldmark label hills.fm
fieldmark export hills.fm -o labels.csv
```

A _SESSION_ is one file. An item's *id* is its number, from 0 and fixed for
life; with one array as the source it is the row. Its name, *item*, is its path
from the session file, with *#x,y* for a patch or *#row* for a row of an array.

Results go to standard output, and messages and progress to standard error. The
exit status is 0, 1 for a failure, or 2 for wrong usage. Every command has
*--help*, with examples.

# NEW

Makes a session, whole or not at all, and never overwrites one. Nothing needs
setting but *--patch*, for scenes. SOURCES has the options for reading imagery,
and *fieldmark*(7) explains the methods.

*--classes* _A_,_B_,_C_|_LEGEND_
	Start with these classes. More can be made at any time. A _LEGEND_ is a
	table (.csv, .tsv or .txt) with the column *name* and, as you wish, *id* (0
	to 999, gaps allowed) and *colour* or *r*, *g*, *b*; an export's
	*classes.csv* is one. Or it is JSON: *{"1": "sky"}*, *{"sky": "#87ceeb"}* or
	a list of objects with those three keys.

*--features* *terrain*|*glyph*|*color-lbp*|*pixels*|*region*
	By default they are chosen from the data. See FEATURES.

*--model* _PATH_|*none*
	See with this ONNX network too, or without the installed one. See NETWORKS.

*--seed* _N_
	Seeds every random choice. The default is 0.

*--preset paper*
	The method of Gu, Jin and Chiu, exactly: *pixels* or *color-lbp*, sigma 0.1,
	alpha 0.99, *llgc* and *minrisk-paper*. Other options override it.

*--learner* _L_, *--selector* _S_
	The defaults are *llgc* and *minrisk*, and only they are built for speed. A
	learner's first selector is its default:

[[ *llgc*, *gfhf*
:[ *minrisk*, *minrisk-paper*, *margin*, *random*
|  *lnp*
:  *margin*, *minrisk-paper*, *random*
|  *cd-lnp*, *svm*
:  *margin*, *random*
|  *mincut*
:  *random*

*--sigma* _X_
	Use the dense Gaussian graph of this width, not the neighbour graph.

*--alpha* _X_
	How far a label spreads, between 0 and 1. The default is 0.97.

# SOURCES

A _SOURCE_ is a folder, archive, image or array. Sources stay where they are and
are never written to. No source makes fieldmark open a network connection.

Folders are walked recursively, and ids follow the byte order of the paths.
Links are followed, and a file that can be reached twice is taken once. A file
is picked by its extension, in any letter case, and read by its content. Hidden
files and fieldmark's own exports are ignored. Whatever else is left out is
counted; a broken file is named, and so is the command that converts a video or
the like. *new* ends with the bands that it found, and those that are shown.

## Formats

*PNG*
	Every type and depth, with its own values: no gamma or profile is applied.

*JPEG*
	Baseline and progressive; grey, colour and CMYK. JPEG and PNG are turned
	upright by their EXIF orientation, in coordinates and exports too.

*TIFF, GeoTIFF, VRT, JPEG 2000, ENVI, BMP and GDAL's other local formats*
	Any number of bands, read by window, so a scene may be larger than memory.
	Integers of 8 and 16 bits stay as they are; all else is read as 32-bit
	floats, and complex values as their amplitudes. A VRT's inputs belong to it
	and are not taken again. These formats need the GDAL module.

*zip, tar, tar.gz, npz, netCDF, HDF, and TIFF with pages*
	These are read in place, like folders. Items are named by paths such as
	*order.zip/a.tif*, *cube.nc/ndvi* and, after the first page, *stack.tif/2*;
	such a path is a _SOURCE_ too. A tar.gz is slow to show, so unpack a large
	one. These need the GDAL module.

*.npy and IDX, plain or gzipped*
	Integers, floats and booleans, in either byte order, and in C or Fortran
	order. N x H x W, N x H x W x C, N x C x H x W and N x S², with S at least
	8, are N items, which *--patch* does not cut. H x W, H x W x C and C x H x W
	are one image. A shape that could be either is taken as many images if
	there are fewer than ten files and no *--patch*. Arrays of labels in a
	folder are ignored.

An image is put on the map by its own georeferencing, or by a world file with a
*.prj*. Ground control points, as in Sentinel-1, give the nearest affine fit,
and *new* says how far off that may be.

## Products

Sentinel-1 and -2, Landsat 4 to 9, HLS and PlanetScope open as they come.
Georeferenced files of one band that cover the same ground, and whose names
differ only by the band (*B4*, *B8A*, *band4*, *red*, *VV*), are one scene on
the finest of their grids. So are the variables of a file: those named as bands,
or else all of the largest size. Of several variables, each step in time is a
scene.

What only comes with imagery is counted and left out:

- on a scene's ground, a file that is named as a layer (*QA*, *udm2*, *SCL*,
  *Fmask*, *dsm*), or that has fewer bands and is a single band or a picture;
- beside a sensor's scenes, a picture with no place on the map;
- a class mask: areas of one value, with the ground of an image, or its size and
  the numbers in its name, in another format or under a word such as *label*;
- *a\_mask.png*, or *a.png* under a folder such as *masks*, *labels* or *gt*,
  where the same place has an image *a*, there or under *images* or the like;
- a copy in an archive of what lies unpacked beside it.

To use such a file, name it without the imagery that it comes with.

## Bands

A band has a name, such as *red*, *nir*, *swir1* or *vv*, or else its number.
The name comes from the file's descriptions, wavelengths or colours, or from the
sensor that its path names. A fourth band that is marked as alpha but varies
like imagery, as in NAIP, is *nir*. Red, green and blue are shown; unnamed bands
are taken to be in the order of wavelength, so four are shown as 3,2,1 (but for
8-bit ones) and thirteen as 4,3,2.

A session has one list of bands: those that all its first sources have. *add*
and *apply* find them by name, or by position where they are as many and have no
names, and refuse a source that lacks one. Grey may be mixed with colour, and
images may differ in size. Another ground resolution gets a note.

A band's physical value is its stored one times a scale, plus an offset. These
come from the file, or from what is known of Landsat (for Level 1, its MTL
file), HLS and Sentinel-2. Sentinel-2's offset is read from *MTD\_MSIL\*.xml*,
or else from the baseline or the date in the path; so keep a reprocessed scene
from before 2022 in its *.SAFE* folder. Radar (*vv*, *vh*, *hh*, *hv*) is in
decibels, whether it comes so, as power, or as raw amplitude.

Values without a scale are in the session's units, whatever their type. If the
first of a type are over 16 times too large or too small for that, they are
taken to be stored as the session's first source is, or else stretched by
themselves, with a note.

## Options

*--regions* *auto*|_N_|*none*
	Cut each scene into regions: connected pieces about _N_ pixels across (2 to
	128) whose outlines follow the imagery. They are larger on plain ground and
	smaller amid detail, and cover every pixel with data once. A region is named
	_scene_#_x_,_y_ by a pixel inside it. *auto* chooses _N_ from the amount of
	imagery and its bands. It is the default for a lone image, for under 10
	images if one is over 512 pixels long, and for under 100 if most are. *none*
	keeps each image as one item.

	The outlines are stored in the session, so a label stays on its pixels. Scenes
	are cut tile by tile, and may be larger than memory. For a finer map, make a
	session with a smaller _N_ and *import* the old one into it.

*--patch* _N_, *--stride* _N_
	Cut each image into squares of _N_ pixels, one every *--stride* pixels (by
	default, side by side). The last row and column are flush with the edge.

*--bands* _R_,_G_,_B_
	The bands that are shown: three, or one for grey, by name (*nir,red,green*)
	or counted from 1. With one file per band, *4* is *B4*, unless one of the
	numbers is in no file's name. Features use all bands.

*--nodata* _VALUE_|*none*
	One more value that is nodata. With *none*, only NaN, infinity and what a
	file declares are nodata.

*--mask* _PATH_
	Keep the patches that lie wholly in a marked area, or cut only that area into
	regions, up to its very edge. _PATH_ is an image of
	the scene's size, not zero in the area; a georeferenced raster on any grid;
	or a vector file of polygons in any reference system (in pixels, for a scene
	that is not georeferenced). It may be a folder with one image per
	scene, named as the scene is but for the extension and an optional
	*\_mask*. Of several with that name, the one with the most folder names in
	common with the scene is used. *simulate --truth* finds class masks in the
	same way.

*--embeddings* _X.npy_
	A matrix with one row per item, in place of the features. Rows are never
	matched to files by their order: _X.txt_, beside it, names the item of each
	row, one per line. A name is a path from the session, from _X.txt_ or from the
	current folder, with *#x,y* for a patch or *#row* for a row. Every item must
	be named once. Only if the source is one array may the list be left out; the
	numbers of rows must then agree. *add* and *apply* need the embeddings of
	their own items.

## Nodata

Nodata is no part of the imagery, and affects neither the stretch nor the
features. A patch that is more than half nodata is left out and counted. It is:

- what a file declares by a nodata value, alpha, transparency or a mask;
- NaN, infinity, -9999, -32768 and magnitudes above 10^30;
- in a georeferenced raster, zero in every band, where it is joined to the edge;
- else, in 8-bit colour, a white collar from a corner that ends sharply, as
  cloud does not.

A nodata value of 0, or any in an 8-bit image, counts only where all of a file's
bands have it, unless the bands declare different values.

## Contrast stretch

8-bit pictures are shown as they are. Other imagery gets one linear stretch of its
physical values for the whole pool, from a little below the 1st percentile to a
little above the 99th, so dark and bright ground stay distinct. Three bands in
one file share a range; a sensor's bands each have their own. *add* and *apply*
keep the stretch.

For a scene of more than a million pixels, the session holds a lossy preview at
an eighth of its size, from which wide views are drawn. A patch always comes
from the source. That is quickest in a tiled TIFF; a PNG or a progressive JPEG
has to be decoded whole.

## Moved and changed sources

The session knows each source by its path from the session and by its pixels. A
file that was copied, recompressed or saved again with the same pixels is the
same source, and a scene whose georeferencing was edited is mapped where it now
lies. Such a file is read through by each command, until *label*, *import*,
*add* or *relink* records it. A VRT's inputs are watched too, and so are the
side files that an image had when it was added: a world file, *.prj*, *.aux.xml*
or *.msk*.

Items whose pixels are gone or changed are named and *set aside*, also while the
screen is open. They keep their labels and predictions, but are not shown or
asked about. Tables and maps include them; *folders* and *npy* leave them out
and count them. A scene with such items gets no overlay, and its map does not
mark nodata inside a patch. They come back when the file does, or with *relink*.
To label a changed picture as a new item, *add* it under another name.

*add* ignores a file whose bytes or pixels the session has, also under
another name, *--patch* or *--mask*. Equal pixels at another place on the map
are a new source.

# FEATURES

Features turn each item into the vector by which similarity is judged. *new* chooses
them from the data, says which it chose, fits them to the pool and stores them in
the session. *apply* uses them as stored, and *add* fits them again. *--features*
overrides the choice.

*terrain*
	Colour and texture, for land cover and anything else without an orientation.
	A patch has the same vector when it is rotated by 90° or mirrored.
	All bands count. Patches may have any size, but texture needs about 16
	pixels a side, and 32 or more is better. A patch of more than 128 x 128
	pixels is scaled down to the area of the pool's typical patch, and to at
	most 160 x 160, so cut scenes smaller if their finest grain matters.

*glyph*
	The shape of one mark on a plain background: a digit, a letter, a silhouette. Its
	place, size, slant and colour do not count, nor whether it is dark or light,
	nor uneven lighting. So *o* and *O* look alike. Its direction does count.

*color-lbp*, *pixels*
	The paper's two: a histogram of 64 colours with one of local binary patterns,
	and the pixels themselves, scaled down to at most 1,024 values. *--preset
	paper* chooses between these.

*glyph* (or *pixels*) is chosen where most items are a mark that keeps away from
the border, or a two-tone mark that is cropped tightly, and the marks are strokes
or all of one hue. Otherwise it is *terrain* (or *color-lbp*). Give *--features* if more than about a quarter of
the items are noisy blanks, or if grey objects, such as cells, lie at any angle.

Nodata in a patch is inpainted with a mirror image of the ground beside it. A
cut-out on a transparent canvas is put on a plain background instead.

The scale of *--embeddings* does not matter. Vectors of more than 128 numbers get
the projection that the features get (see *fieldmark*(7)). Shorter ones keep
their distances: if all are of one length they are only scaled to unit length,
as any are under *--preset paper*.

# NETWORKS

Where classes are things and not textures, a pretrained network tells them apart
far better. Its vectors are joined to the features', with a weight that falls
where it sees little, and the features are then called *terrain+network* and so
on. Regions sample its feature maps.

*data/model*, in fieldmark's source folder, fetches ONNX Runtime and DINOv2-small
(Apache 2.0) into _$XDG\_DATA\_HOME/fieldmark_, by default
_~/.local/share/fieldmark_. A fieldmark that is built or installed already finds
them there. Delete the folder to undo it. *data/model runtime* leaves out the
model, for one of your own.

*new* and *simulate* then use that model for colour and grey imagery, and say so,
unless *--features*, *--embeddings* or *--preset* is given. They leave it out
where it would take more than a few minutes on two cores: above about 40,000
pictures of up to 98 pixels a side, 8,000 of 224 or more, or 400,000 regions.
*--model* with its path uses it even then.

A session records the model's SHA-256. Labeling and export need no model. *add*
and *apply* need the same one, and look for it where it was, then among the
installed; *--model* says where it is now. *add* fits the features again only
if the pool has grown by a quarter since they were fitted, or has at most 500
items, since that runs the model on all.

## A model of your own

It is one ONNX file of up to 1 GiB, without external data or a Loop, that runs in
4 GiB of tensors. Its time is not limited.

- It has one input, of float32 or uint8: batch x bands x height x width, or with
  the bands last. Pictures are given one at a time, so export it for a batch of 1,
  or an open one.
- If the size is open, pictures get about the pool's mean size, from 98 to 224
  pixels a side.
- A model of three bands gets those that are shown, and one of one band their
  mean. Any other must have as many bands as the imagery, and gets them in the
  order of the first source.
- Values are those of the contrast stretch, from 0 to 1 (255 for uint8), and not
  physical ones. Floats are then standardised by *mean* and *std* in the model's
  metadata, each one number or one per band. Without them three bands get
  ImageNet's, and others none.
- Its float32 outputs are used, up to 8 of up to 8,192 channels: vectors, feature
  maps and grids of tokens. If fewer than two are maps or grids, four are taken
  from inside it, at even steps of depth. So a plain classifier will do. For a
  U-Net, declare the encoder's stages as outputs.

# THE SCREEN

*label* shows the item whose label teaches most, beside its place in the
scene. Each class has a key, a colour, its count of labels and its share of the
pool. Every answer is saved as it is given, so there is no Save; one that cannot
be saved is reported in red, and the item stays. The top line names the item
and the annotator. 80x24 is enough, and more room makes the pictures larger.
*?* lists the keys of the view that is open.

A region is shown with its outline, on the ground around it. Give the class of
most of what is outlined.

## Answering

_name_ *Enter*
	Letters always spell a class, whatever their case. Its start will do, and
	*Tab* completes it. An exact name beats a completion; an ambiguous start
	or an empty prompt commits nothing. An unknown name is created after a
	second *Enter*. *Esc* clears the prompt.

_digit_
	Gives the class with that key at once. Ten classes have keys, and one named
	7 has the key 7. If a longer name starts with the digit, the digit needs
	*Enter*.

*Space* _name_ *Enter*
	Takes the name as typed. This creates a class such as 311, or rock beside
	rockfall.

*Right*, *>*
	Skip: not now. Review lists skipped items, and they are asked again last.

*&*
	Mixed: no class has most of it. It is never asked again, not spread and not
	trained on, but it keeps its prediction, so it leaves no hole in a map.

*/*
	Unusable (cloud, blur): the same, but it has no class in any export.

*|*
	Splits a region in two along its strongest edge, and asks for the class of
	each part; again, it splits the part on show. The parts are saved together
	with the last answer, as one step; *Esc* gives up. Maps have each part as
	it was answered. In tables the region is *mixed*, and the model does not
	learn from it. An answer for the whole region replaces its parts.

*Left*, *<*
	Undoes your last step, to any depth, also after a resume. If that would
	take back more than one answer, as with an import, a page or the removal
	of a class, it says how many and waits for *Enter*. Where arrows move a
	cursor, only *<* undoes.

*Ctrl-Y*
	Redoes what you undid last, until you take a new step.

*@*
	Asks the next other annotator for a blind second opinion on your last
	label, or on the one at the cursor.

Where the name of a class starts with a command's character, the character
spells, and *Alt* with it gives the command.

Only a picture that was seen can be labeled. An answer counts if it comes 100 ms
or more after the terminal reports that it got the picture, however slow the
link. A terminal that has given no report yet, or none for 30 s, is taken to be
quick. A held key answers once. Pasted text is ignored, in terminals that mark it
as pasted.

The report comes through tmux and GNU screen too. For that, tmux's option
*allow-passthrough* is on for fieldmark's own pane until it ends. With several
terminals attached, the quickest counts. The delay is not known under mosh, or
in a tmux that is nested, has synchronized panes or binds *M-[*.

## Seeing

[[ *Tab*
:[ swap patch and scene
|  *+* *-*
:  zoom the scene, or the thumbnails
|  *\**
:  stretch the contrast
|  *:*
:  false colour (nir, red, green), short-wave infrared (swir1, nir, red), NDVI from brown to green, and back; needs named bands
|  *~*
:  the item's spectrum, among the means of each class's last eight labels; needs over three bands
|  *,*
:  hide a region's outline, until the next item
|  *#*
:  tint the scene by predicted class, by doubt, or not at all
|  *.*
:  show the most similar labeled items
|  *!*
:  show the model's guess, which is hidden because it biases the answer

## Views

A view's key opens it from anywhere. The same key, or *Esc*, goes back to
labeling. On the map and on sheets, arrows or a click choose an item.

*Ctrl-O*, *F2*: the map
	The scene, tinted anew after each answer; what a person labeled is stronger.
	Answer for the item at the cursor, or remove its label with *Del*. *Shift*
	with an arrow jumps, and *PgUp* and *PgDn* change the scene. Needs scenes
	that were cut into regions or patches.

	To answer for many items, draw a stroke: drag with the mouse, or press *[*
	and move the cursor. A closed loop takes in what it encloses, and further
	drags and clicks add to the stroke. The next answer, or *Del*, applies to
	all of it as one step; *Esc* gives up. A stroke must be wholly in view, and
	takes up to 20,000 items. Every export has it as drawn, but the model learns
	from at most twelve typical items of it.

*Ctrl-R*, *F3*: review
	A sheet of answered items. *Tab* changes the order: recent, by class,
	doubtful (those that the other labels support least come first), skipped,
	conflicts. An answer changes the label at the cursor, or settles its
	conflict; *Del* removes it; *Enter* gives a close-up.

*Ctrl-P*, *F4*: pages
	A sheet of items that are predicted as one class; *Tab* goes to the next
	class. *Space* or a click strikes one out, and an answer puts it right.
	Either is saved at once; *Space* on it again, or undo, takes it back.
	*Enter*, twice, accepts the rest as one step.

	What is struck out stays unlabeled, and is not of that class until someone
	labels it so. It and its exact copies are predicted as the best of the
	other classes, or as none: on the screen, in exports and by *apply*.

*Ctrl-F*, *F9*: more like this
	Such a page of the unanswered items most like the one on show: the way to
	collect a rare class. Unless that item has a label, first give the class
	that you are looking for. *>* strikes out the rest, for a page with few
	finds. Each page learns from what you accepted and struck out before.
	*label --like* _PICTURE_ starts here from a file, which does not join the
	pool. It needs the pool's bands and, for scenes, about a patch's size.

*Ctrl-K*, *F5*: classes
	Type a new name to rename the class at the cursor, or the name of another
	to merge it into that. *Del* removes it with its labels, and *Space* adds
	one. Each is confirmed, and can be undone. *#3c8fd0* or *#blue*, and
	*Enter*, sets its colour.

*Ctrl-D*, *F6*: progress
	What to do next, how many predictions each answer changed, the audit's
	result, and each annotator's count, pace and agreement. The small chart on
	the other views says "settling" when the last ten answers changed under 1% of
	the pool each, on average. Under 0.2% they have settled, and it points here:
	settled predictions can still be wrong, and only an audit tells.

	Type the accuracy that you need, such as *99*, and *Enter*; *0* removes it.
	The view then names the quickest next step, and about how many audit answers
	the proof takes. The target is proven when the lower end of the interval
	reaches it. Give as many answers as it asks for before you look again:
	stopping at the first lucky moment overstates a proof.

*!*, in pages and progress: the least sure
	A page of the predictions most in doubt, each with its class under it. An
	answer puts one right, is saved, and moves on. *Enter* accepts the rest.

*%*, *F7*: the audit
	Answer a random sample, blind. On scenes it asks what is at a marked point,
	which the top line names. Skip what you cannot tell; it is counted, and not
	scored. *PgUp* and *PgDn* go through earlier answers, to correct them. *Esc*
	stops, and shows the export's accuracy with its 95% interval. 50 answers give
	about ±14 points at 75% right, and 400 about ±5.

	The model does not learn from the sample, so the answers keep their worth
	while labeling goes on: they are scored against the export as it is now. An
	item's answer is exported as its label; a point's is no label. After *add*,
	or when many items lose their labels, the accuracy is unknown until the
	audit has sampled those too, which it does first.

*$*, in progress: the audit by the page
	The same sample on pages like those of the least sure. That is much faster,
	but not blind, and the report says so. Corrections are saved only with their
	page. Not for scenes.

*Ctrl-L* draws the screen again, *Ctrl-Z* suspends, and *Ctrl-C* quits, saying
how much is saved and what to run next.

## Pictures

fieldmark asks the terminal what it can show, which works over SSH too.
*--graphics* sets the mode, and *Ctrl-G* or *F8* goes through those on offer.

[[ *kitty*, *iterm2*, *sixel*
:[ real pixels; xterm needs *-ti vt340*
|  *symbols*
:  block characters in 24-bit colour
|  *dither*
:  the same in 256 colours, mixed by shade characters

Over SSH, kitty and iTerm2 are sent a quarter of the pixels of a large picture.
On a slow link, symbols are the lightest.

Inside tmux, pictures are real pixels in kitty 0.28 or later and in Ghostty, by
Unicode placeholders; and in sixel terminals if tmux is 3.4 or later and built
with sixel. The mode follows the terminal that is attached. tmux keeps only nine
sixels, so a page with more thumbnails is in symbols until *+* enlarges them,
and a sixel of over 550 kB is coarsened. Where a version or a setting is in the
way, the screen names it. A tmux at the near end of SSH cannot be asked: give
*--graphics*, and for *kitty* set its option *allow-passthrough*.

If tmux would pass symbols on in 256 colours they are dithered, and the screen
shows the fix: *tmux -T RGB attach*. They are
also dithered in Apple's Terminal, the Linux console and GNU screen, which is
known over SSH by a *TERM* that starts with *screen*.

The terminal must speak UTF-8 and have 256 colours. An unknown *TERM* and the C
locale do no harm.

# WORKING TOGETHER

Several people can label one session at once, on one machine, each under a name:
*--as*, or the login name. They need to be able to write the file and its
folder. Each sees the others' labels within a step, no two are shown the same
item, and undo takes back only one's own steps.

*An item's label is its latest answer that is not a second opinion*, and that is
what is exported. A second opinion that differs is a conflict. Review lists
those, and an answer given there settles one.

A colleague elsewhere can work on a copy, or on a session of their own with the
same imagery and *--patch*. *import* takes their session file, matches items by
their pixels, and keeps who answered and when. Corrections, removed labels,
strike-outs, undos and changes to classes arrive too. Files that have imported
one another have the same classes, labels and conflicts, in any order and for
any number of people. Importing a file again adds only what is new.

An answer replaces another only if its author had seen the other. If
not, the earlier is in force and the later is a second opinion. Classes with
one name are one class. A class that two people renamed differently becomes
two, so that each one's new labels keep their name. A removed class stays for
the labels that its remover had not seen. Skips and requests for a second
opinion stay in their own file.

If the session file is overwritten, replaced, moved or deleted while it is open,
fieldmark says so and writes nothing more until the file is back. On quitting,
the screen then saves the labels that it had as _SESSION_.rescued-_TIME_.csv,
for *import*; in your home folder if it cannot write beside the session. A copy
that only continues the open log is taken for a colleague's work.

# STATUS, NEXT AND CLASSES

*status* gives the counts of items and labels, the classes, each annotator's
count, pace and agreement, and the audit's result. Accuracy comes only from an
audit, because the items that fieldmark chooses are the hard ones. With
*--json*, the keys are *items*, *sources*, *labeled*, *skipped*, *unusable*,
*mixed*, *conflicts*, *features*, *learner*, *selector*, *classes*, *annotators* and
*audit*. That is null while the accuracy is unknown, and otherwise has the keys
of REPORT from *answered* to *confusion*.

*next* prints *id,item* for the item that the screen would show, and changes
nothing. With *-n* (*--count*) _K_, up to 10,000, it names items that are useful
together. Add a *class* column, and *import* takes the result.

*classes* prints *id,class,key,labeled*, after the change if one is given:
*add* _NAME_..., *rename* _OLD_ _NEW_, *merge* _NAME_... _INTO_, or *remove*
_NAME_..., which removes their labels too. Undo on the screen takes it back.
Letter case does not tell classes apart.

*colour* _NAME_ _COLOUR_ sets a colour for the screen and every export, as
*3c8fd0*, *60,143,208* or *blue*; with or without those, it adds the column
*colour* to the list. *load* _LEGEND_ adds a legend's new classes and sets its
colours (see *--classes*). A new class gets the colour that its English name
suggests (water, forest, road), else the hue of its first picture, moved as far
as is needed to tell it from the others with any colour vision; past about a
dozen classes some must be alike. Importing a session brings the colours that
were set in it.

# REPORT

States how good the export would be if it were written now: its pixels where the
pool is all scenes, and otherwise its items. It gives the overall accuracy, and
for each class the user's accuracy (how much of what is exported as the class is
that class), the producer's accuracy (how much of the class is exported so) and
the area, both as mapped and adjusted for the errors found. Areas are in hectares
if every scene has a coordinate system, and otherwise shares.

The figures come from the audit, with 95% intervals. Its answers are taken as
true, and so are people's labels of whole items; a labeled region or patch is
scored like any other. What is unusable is left out. *fieldmark*(7) has the method.

*--truth* _PATH_
	Compare with reference data instead: masks, points, polygons or a table, read
	as *simulate* reads them. Classes are matched by name. Against masks every
	pixel that has truth counts, and one without a class in the export is wrong.
	Of the other kinds, what lies on an item that a person labeled is left out.
	Only points, and tables of some of the items, get intervals, which hold if
	they are a random sample.

*--ignore* _A,B_
	Classes of the truth to leave out.

*-o*, *--output* _FILE.html_
	Also write one page that needs no other file: the figures, up to 12 scenes
	beside their maps, examples of each class, and how it was all made. It
	replaces an earlier report, and no other file.

*--json*
	One object. Proportions are from 0 to 1, an interval is a pair, and what is
	unknown is null. The keys are *reference* (*audit* or *truth*), *unit*
	(*pixel* or *item*), *size*, *answered*, *correct*, *passed*, *by_page*,
	*labels_since*, *accuracy*, *interval*, *confusion*, *target*, *on_labels*,
	*correct_on_labels* and *classes*. *answered*, *correct* and *confusion* are
	plain counts; *accuracy* weighs them. In *confusion*, rows are the reference
	and columns the predictions, in the order of *classes*; the last column is
	for no prediction. A class has *id*, *name*, *users_accuracy*,
	*users_interval*, *producers_accuracy*, *producers_interval*, *mapped_share*,
	*share*, *share_interval*, *mapped_hectares*, *hectares* and
	*hectares_interval*.

# ADD AND RELINK

*add* brings in more imagery and keeps every id and label. It is cut as at
*new*, unless *--patch* or *--stride* says otherwise, and takes *--mask* and
*--embeddings*. It happens whole or not at all. An image of over 512 pixels, and
over four times as long as any item so far, is taken for a scene and needs
*--patch*. A session has regions in all its scenes or in none, and all of one
size.

*add* fits the features again, of the same kind, and builds the graph again, so it
takes as long as *new* on all the imagery. A pool of over 50,000 items is fitted
again once per 5% of growth. If an earlier source cannot be read, or
*--embeddings* has only the new items, the features stay as they were and *add*
says so. An open screen says that imagery was added, and works on the pool that
it opened until it is started again.

*apply* lowers the confidence of items that are unlike the session's, such as
cloud or another sensor's imagery, and says so if they are over 5% of all.

*relink* finds moved, renamed or converted sources under _FOLDER_ by their bytes
or pixels. It keeps what it finds; if anything is still lost, it names that and
exits with status 1. A scene of several files that were saved again must have
kept their names. An open screen sees the new paths when it is started again.

# IMPORT

An import is all or nothing, and one undo. It creates the classes that it meets
and lists them. An imported label replaces an item's present one, unless the row
is outdated (see *Old exports*); a label that the session has already is not
logged again. An error names the line and the cause.

## Tables

A table needs a header, with a column for the class and one or two that say what
is labeled. Letter case and separators in a heading do not count.
*--class-field* _NAME_ and *--item-field* _NAME_ choose other columns, and a
message lists those that the file has.

[[ *What*
:[ *Headings*
|  class
:  class, label, class_name, choice, category, MC_name, land_cover and the like
|  item
:  item, path, file, file_name, image, image_id, name and the like; or id
|  a point on the map
:  lon and lat in WGS 84; x and y, or easting and northing, in the scenes' system
|  a point in an image
:  column and row, or x and y beside the image's name

```
item,class
"hills.jpg#128,64",grass
```

Cells may be separated by commas, semicolons or tabs. Letter case, stray spaces,
empty rows, up to 100 lines of title, other columns and any line ending do no
harm. The text is UTF-8, or UTF-16 with a byte order mark: in Excel, save as
"CSV UTF-8". A file may have 4 GiB. Text that starts with a JSON object is read
as JSON Lines, with the same names as keys. An *.xlsx* or *.ods* sheet with its
header in the first row is read too, and so is an array with one label per item.

An *item* is the name that *export* gives, or any end of its path that fits one
file alone, with or without the extension. A path from another machine, or a URL,
loses folders from its start until it fits, but val/7.png is never taken for
train/7.png. A row without a class, or with NA, NaN or NULL, is ignored. A
formula's error, such as #DIV/0!, is refused. Two rows that give one item different classes are an error. A class that is a
whole number matches the session's spelling of it: 7.0 is 7, and 3 is 03.

An *id* is the session's own only under the headings *id* and *class* or *label*.
Beside *item* it must agree; beside another name or a place it is ignored. Where
most ids also name other files, as 17 names 17.png, they are read as those names
under *id,label*. A file with *id,class* is then refused: add *--item-field id*
for names, or head the session's ids *fieldmark_id*. On standard input,
*id,class* stays the answer to *next*.

More columns are read, so that an export can come back:

*origin*
	A *predicted* row is ignored; to confirm one, set its origin to *human*.
	An *unusable* row marks its item so. A row whose origin is blank or unknown
	is a prediction if it has an export's *class_id* and *confidence*, and no
	annotator.

*class_id*
	A predicted row whose class is not its class_id's was corrected, and is taken
	as a person's. If the ids may be another session's, the import stops and says
	so. Without this column such an edit cannot be seen: set the origin too.

*annotator*, *time*
	Who labeled, and when in ISO 8601 or as OGR writes it. The defaults are *--as*
	or the login name, and now. A time without an annotator column is ignored. A
	row whose class was edited is a new answer, by whoever imports it.

## Old exports

A row is outdated if it repeats an answer that its item once had and has no
longer, under any name that the class has had. It is counted and ignored, in
every format and whichever columns are left. So an old file takes back no
correction, removal, undo, rename or merge, and its edited rows still arrive. A
row from elsewhere whose time is before its item's answer is outdated too.

To go back to an earlier class, use *--force*, which takes every row as written
unless its origin is *predicted*. Editing a fresh export with all its columns
does it too, and so does a row with an annotator and a later time.

A name from before a rename or merge means the class as it is now, unless another
class has taken the name. A file with outdated rows brings back no removed class.

Without *origin*, an export's predictions are recognised by *confidence*,
*class_id* or *annotator*, and ignored. With none of these, a file that has a
row for every item and repeats an answer may be an export or a person's work. It
then replaces only the session's first answer or import, and if it has outdated
rows it labels no other item; the rest needs *--force*. Otherwise its rows for
unlabeled items are taken, and the import says that they may be predictions.

## Labels that have a place

Points, polygons, class rasters and the items of another cut all give pixels a
class. An item, patch or region, takes the class that has two thirds of its
labeled pixels, if that class also:

- covers more than half of the item; or
- has a point or the middle of a polygon in it, or holds a patch's centre. A
  raster, or an item of another cut, must then cover a quarter of the item.

Any other item is counted and left, to be asked about. A small polygon lies on
top of a large one; where two of like size and different classes overlap, neither
counts. *--ignore* _A_,_B_ leaves out classes.

Every item of a large area gets its label, but the model learns from only twelve
of them, or else they would outvote the other answers. Where most classes come in
bulk, as from a whole map, it learns from up to four times the median class's
items in each area.

*Vector files*
	Anything that GDAL reads, in any coordinate system: GeoJSON, GeoPackage, KML,
	a shapefile or a zip of some. Fields are found as a table's columns are. All
	layers that have classes are read, unless one is named for a split, such as
	*validation*; *--layer* _A_,_B_ chooses. Features outside the imagery are
	counted, and lines are refused. On imagery without map coordinates, the
	coordinates are pixels, unless they could be degrees.

*LabelMe and COCO*
	Polygons, boxes, circles and points in pixels, from a JSON file or a folder of
	them. Run-length masks are refused.

*Class rasters and masks*
	One band of whole numbers, or 8-bit colours. A georeferenced raster may be on
	any grid, and serves all scenes. Any other has its scene's size, and in a
	folder is found as for *--mask*. Nodata and negative values are no class.
	Classes are named by the file's category names or attribute table; else by a
	*classes.json*, *classes.csv* or *class_dict.csv* in the masks' folder or the
	one above; else by colour, as in 3C1098, or by value. In JSON, write
	{"0": "sky", "1": "rock", "ignore": [255]}.

*Another cut*
	A session that cuts the same files in another way gives its labels by overlap,
	with their annotators and times, but not its history, strike-outs or unusable
	items. So do its tables and polygons, if they keep *x*, *y*, *width* and
	*height*. A table lacks the outlines of regions, so it labels fewer items.

*Exported maps*
	A GeoTIFF or mask that *export* wrote is mostly predictions, and is refused
	without *--force*. Of its polygons, only those whose origin is *human* or whose
	class was edited are taken.

## Class folders

Each of the session's files below _FOLDER_ gets the name of the first folder on
the way down to it that is not a split, such as *train* or *val*. A _FOLDER_ that
would give every item one class is refused.

# EXPORT

*--format* _F_
	One of the formats below. Without it, the output's extension decides, and a
	name without one gets *csv*.

*-o* (*--output*) _PATH_
	The file or folder to make. *csv*, *jsonl* and *geojson* go to standard
	output without it.

*--only human*
	Leave out all but people's labels.

*--min-confidence* _P_
	Keep only people's labels, and predictions at least this sure.

*--split* _TRAIN_,_VAL_[,_TEST_]
	Percentages that add up to 100. See below.

*--polygons* *items*|*areas*
	What a polygon of *geojson* and *gpkg* is. The default is *areas* for regions,
	and *items* otherwise.

*--images*
	Gives *mask* each scene's image too. *--split* implies it.

*--force*
	Replace a file, or a folder that holds nothing but an earlier export.

Every export reports how many of its labels are human and how many predicted. A
file or folder appears whole or not at all, also after an interrupt or on a full
disk. Even *--force* replaces no session file and none of this session's
sources. The current folder and a mount point cannot be the output: name a
folder inside them.

## Columns

*csv* and *jsonl* have one row per item, in id order.

[[ *id*, *item*
:[ The item's number and name.
|  *class*
:  Empty if the origin is *unusable* or *none*; a prediction if it is *mixed*. For *mixed*, the prediction or, if it was split, the class of most of it.
|  *origin*
:  *human*, *predicted*, *mixed*, *unusable*, or *none* if no label reaches it.
|  *confidence*
:  From 0 to 1; 1 for a person's label and its exact copies. For a split region, the share of it that has that class.
|  *class_id*
:  From 0. Adding, renaming or removing a class changes no other's.
|  *annotator*, *time*
:  Of a person's answer; the time is UTC, in ISO 8601.
|  *x*, *y*, *width*, *height*
:  The box around the item's pixels in the upright image.
|  *map_x*, *map_y*, *crs*
:  Its centre, or the pixel that names a region, in the scene's own coordinate system; that system's code or name.
|  *pixels*, *area*
:  For regions only: their number, and the square metres of ground.
|  *split*
:  *train*, *val* or *test*; only with *--split*.

An area is that on the map where the projection keeps areas to 1%, as UTM does,
and that on the ellipsoid in any other system. It is empty without a system.

CSV puts *'* before text that starts with *= + - @ '*, a tab or a return, so
that no spreadsheet runs it. *import* takes it off.

## Formats

An export that is a folder also has *manifest.csv*, with the columns above, and
*classes.csv*, with each class's id, name, colour and counts.

*csv* (.csv, .txt), *jsonl* (.jsonl, .ndjson)
	The table.

*folders*
	*03_grass/000017.png* for item 17 of class 3, in 8 bits, as it is shown; the
	manifest's column *file* has that path.
	torchvision's ImageFolder and Keras read it as it is, and number the classes
	in the order of their ids. A class without items gets no folder, so after a
	gap in the ids a loader's numbers are lower; the export says so.

*npy* (.npy)
	A folder with *images.npy*, *labels.npy* (class ids) and *ids.npy*. Images
	are items by height by width by bands, without the last axis if there is one
	band, in the sources' own values, nodata included. Mixed types become
	float32. All items must have one size.

*mask*
	For each scene, under its path, an indexed PNG of its size in *masks/* and a
	tinted picture of at most 1,280 pixels in *overlays/*. An index is a class
	id, up to 254; 255 is unknown, unusable or nodata. A mixed item keeps its
	prediction. Overlapping patches vote: a person's answer outweighs all
	predictions, a strike-out cancels those of its class, and confidence settles
	a tie.

	With *--images*, *images/* has the scene's own values under the mask's name:
	as a PNG for 8-bit grey or colour, and otherwise as a *.npy* of height by
	width by bands. A segmentation trainer should ignore the index 255.

*geotiff* (.tif, .tiff)
	The same map on the scene's grid, with a colour table. Unknown is the nodata
	value: 255, or 65535 once a class id passes 254. The class names are in the
	band's metadata as *CLASS\_0*, *CLASS\_1* and so on. Keep *map.tif.aux.xml*
	with *map.tif*: it has the names for a GIS's legend, and the coordinate system
	if a TIFF cannot hold it. *map.confidence.tif* has each pixel's confidence in
	percent, with a scale of 0.01. For several scenes, give *--format geotiff*
	and name a folder: the files are in *maps/* and *confidence/*.

*geojson* (.geojson), *gpkg* (.gpkg)
	With *--polygons areas*, that map as one polygon, with its holes, per
	connected area of a class in a scene. Pixels that touch only at a corner are
	not connected. The columns are *class*, *origin* (*human* if all of it was
	answered), the mean *confidence*, *class_id*, *scene*, *pixels* and *area*.
	With *--polygons items*, one polygon per item, with the columns of *csv*.

	GeoJSON is in longitude and latitude, and a polygon across the antimeridian
	goes on past 180 degrees. A GeoPackage is in the first scene's system. A scene
	that names no system keeps its own coordinates.

*ids*
	For each scene, named as its mask is, an int32 *.npy* in *ids/*: the item at
	each pixel, or -1. Where patches overlap, it is the nearest.

*geotiff*, *geojson* and *gpkg* leave out items without map coordinates, and
count them.

## Training sets

*folders* and *npy* hold the patch of ground around each region, and leave out
items that are mixed or have no class. They report, for each class, how many
answers it rests on, as does the column *answers* of *classes.csv*.

Of each class's predictions they leave out the least sure, as far as these are
less sure than 0.5, and at most one in ten. *--min-confidence* replaces this
rule, and with 0 keeps everything.

## Splits

The percentages are of the human labels, since validation and test hold nothing
else. A table gets the column *split*; a folder gets *train/*, *val/* and
*test/*.

Items are assigned in groups: the largest of these that give each split at least
a third of its share. The export says when it had to go down the list.

. Runs of files whose names count up, as a camera's frames do.
. Tenths of such runs. These two must also leave every class in training.
. Scenes, together with those of the same ground in any coordinate system.
. Blocks of a sixth by a sixth of a scene.
. Single items.

Duplicate images always stay together. Predictions in a group that goes to
validation or test are left out. So is an item that overlaps or duplicates one on
a later split, so that no two splits share a pixel; a region counts with the
patch around it. Where a scene has to be cut, the image that *mask* gives each
split is 0 outside that split's ground.

Each split gets each class where the labels allow. Where they do not, *folders*
makes an empty folder, so that loaders count and number the classes alike;
torchvision then needs *allow_empty=True*. The same labels give the same splits,
but more labels may give others.

# APPLY

Classifies imagery outside the session with what it has learned, and takes the
options of *export*. The session does not change. The imagery is read, cut and
stretched as the session's was; *--patch*, *--stride* and *--mask* override that,
and a smaller stride gives a finer map. A session made with *--embeddings* needs
them for the new imagery too. Ids count from 0 in the new imagery, and names are
relative to the session file. An item with the very pixels of an answered one
gets that answer.

# SIMULATE

Runs the loop of the screen on imagery whose classes are known, answers it from
the truth, and prints the learning curve beside that of random selection. It
takes the options of *new*, and draws the curves on a terminal.

*--truth* _PATH_
	Labels in any form that *import* reads, but for a session, with its options
	*--class-field*, *--item-field* and *--layer*. Without it, the classes are the
	sources' folders. In a mask, a patch has the class that covers *--purity* of it
	(0.9), and a class goes by its name or by its value or colour.

*--classes* _A_,_B_, *--ignore* _A_,_B_
	Use only these classes, or leave these out. Items without a class are left
	out too; with *--unusable* they stay, and are answered as unusable.

*--map*
	Score the whole map of scenes that are cut with *--patch*, as is the default
	for regions. Every item that has any truth stays in the pool. It is answered
	if one class has *--purity* of its pixels with truth (two thirds), and is
	otherwise called mixed, which uses up a query.

*--budget* _N_, *--at* _N_,_N_, *--trials* _T_
	The queries per trial (100), those after which to score, and the trials
	(3). Every method gets the same samples.

*--hold-out* _P_
	Keep this share of each class, drawn anew for each trial, out of the graph and
	the queries, and score on it too. It is predicted as by *apply*, but the
	features are fitted to all items, without their classes. Use it to compare
	methods: one that asks about the hard items leaves easier ones unlabeled.

*--per-class* _N_, *--initial* _N_
	Draw _N_ items per class for each trial; start with _N_ labels per class.

*--wrong* _P_, *--batch* _K_
	Answer this share of the queries wrongly; choose _K_ at a time, as
	*next -n* does.

*--methods* _M_,_M_
	What to compare. A method is words joined by *+*, which change the options:
	a learner, a selector, a kind of features, *sigma=*_X_, *alpha=*_X_, *paper*
	or *default*. *paper-five* is the five methods of Gu, Jin and Chiu.

*--plot* _X.svg_, *--chart*
	Write the curves as a picture; draw them although standard error is no
	terminal.

The columns are means over the trials, in percent of the items still unlabeled:
*accuracy* and its *sd*; *balanced_accuracy*, the mean over the classes;
*sure_share*, the part with a confidence of 0.9 or more, and its
*sure_accuracy*. Beside them stand *queries*, *labels*, *method* and
*classes_found*.

*--hold-out* adds *held_out_accuracy*, which the curve then shows, and
*held_out_sd*. With it or with *--per-class*, no map is scored.

A map adds four columns, and its curve shows the first. *pixel_accuracy*, its
*pixel_sd* and *mean_iou* are of the map that *export* would write, over the
pixels that have both truth and an item. *unclear_share* is the part of the
queries that got no class.

# LIMITS

Sizes are checked in the files' headers, before any pixel is read.

[[ items in a session, from 2 to
:] 20,000,000
|  items with *--preset paper* or *--sigma*
:  5,000
|  classes ever made in a session
:  1,000
|  characters in the name of a class or an annotator
:  200
|  pixels along a side
:  1,000,000
|  bands
:  512
|  pixels cut into regions by one command
:  5,000,000,000
|  pixels times bands in one item
:  200,000,000
|  pixels in a PNG, a JPEG or a class mask
:  500,000,000
|  a gzipped array, unpacked
:  4 GiB

fieldmark uses up to 16 cores; *taskset* gives it fewer. Under *ulimit -v* it
needs at least 300 MB, and uses one core per 400 MB.

# SEE ALSO

*fieldmark*(5) for the session file, *fieldmark*(7) for the method and figures.
