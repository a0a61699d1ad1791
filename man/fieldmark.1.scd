fieldmark(1)

# NAME

fieldmark - label a large pool of terrain patches or digits by answering few questions

# SYNOPSIS

*fieldmark new* _SESSION_ _SOURCE_... [_OPTION_...]++
*fieldmark label* _SESSION_ [*--as* _NAME_] [*--graphics* _MODE_] [*--like* _PICTURE_]++
*fieldmark export* _SESSION_ [_OPTION_...]++
*fieldmark report* _SESSION_ [_OPTION_...]++
*fieldmark import* _SESSION_ _FILE_|_FOLDER_|*-* [_OPTION_...]++
*fieldmark status* _SESSION_ [*--json*]++
*fieldmark next* _SESSION_ [*-n* _K_] [*--as* _NAME_]++
*fieldmark classes* _SESSION_ [_ACTION_ _NAME_...] [*--as* _NAME_]++
*fieldmark add* _SESSION_ _SOURCE_... [_OPTION_...]++
*fieldmark apply* _SESSION_ _SOURCE_... [_OPTION_...]++
*fieldmark relink* _SESSION_ _FOLDER_++
*fieldmark simulate* _SOURCE_... [_OPTION_...]

# DESCRIPTION

fieldmark shows the item whose label teaches it most, saves your answer, and
spreads it to similar items. An *item* is an image, a row of an array, or a
region or patch of a scene. A _SESSION_ is one file that holds the work.

Results go to standard output, and messages to standard error. The exit status
is 0, 1 for a failure, or 2 for wrong usage. Every command has *--help*.

## A land-cover map

Give a GeoTIFF, or a satellite product's folder. It is cut into regions.

```
fieldmark new land.fm scene.tif --classes water,forest,field,town
fieldmark label land.fm
fieldmark report land.fm -o land.html
fieldmark export land.fm -o land.tif
```

In *label*, a region is outlined, and the classes are listed with a digit each.
Press the digit, or type a name and *Enter*. *Left* undoes. After a hundred answers
or so, *Ctrl-O* shows the map: drag over what is wrong, and give its class. Then
press *%*, and give the class at 50 or more random points. That is the *audit*,
from which *report* states the map's accuracy and each class's area.

*Ctrl-C* quits, and *label* resumes. For polygons, export to *land.gpkg*. To
replace an earlier export, add *--force*.

## Camera frames to masks

```
fieldmark new road.fm frames/ --regions auto --classes road,sky,car
fieldmark label road.fm
fieldmark export road.fm --format mask --images -o set
fieldmark apply road.fm later/ --format mask -o later-masks
```

Label as for a map; *PgDn* on the map goes to the next frame. *set/images* and
*set/masks* then hold the pairs for a segmentation trainer, under the frames' own
paths, and *set/overlays* is for checking by eye. *apply* maps further frames without
questions. To hold frames back for validation, see *Splits*.

## Digits to a target

Give an array of N by height by width, or a folder of pictures.

```
fieldmark new digits.fm digits.npy --classes 0,1,2,3,4,5,6,7,8,9
fieldmark label digits.fm
fieldmark export digits.fm -o labels.csv
```

Press each digit that you see. After twenty or so, press *Ctrl-D*, type the
accuracy that you need, such as *99*, and *Enter*. The screen names the quickest
next step and its key. Do that step, and come back with *Ctrl-D*, until an audit has
proven the target. In *labels.csv*, *id* is the array's row.

# NEW

Makes a session, and never overwrites one. No option is required.

*--regions* *auto*|_N_|*none*
	Cut scenes into regions about _N_ pixels across (2 to 128), whose outlines
	follow the imagery. *auto* chooses _N_. It is the default for one image, for
	under 10 if one is over 512 pixels long, and for under 100 if most are.
	Otherwise, or with *none*, each image is one item. For a finer map, make a
	session with a smaller _N_ and *import* the old one into it.

*--patch* _N_, *--stride* _N_
	Cut into squares of _N_ pixels instead, one every *--stride* pixels (by
	default, side by side). The last row and column are flush with the edge.

*--classes* _A_,_B_,_C_|_LEGEND_
	Start with these classes; more can be made at any time. A _LEGEND_ is a table
	(.csv, .tsv, .txt) with the column *name*, and optionally *id* (0 to 999) and
	*colour* or *r*, *g*, *b*, like an export's *classes.csv*. Or it is JSON:
	*{"1": "sky"}*, *{"sky": "#87ceeb"}*, or a list of objects with those keys.

*--mask* _PATH_
	Use only the regions or whole patches in an area. _PATH_ is an image of the
	scene's size that is not zero there, a georeferenced raster on any grid, or a
	file of polygons (in pixels, if the scene has no map coordinates). Or it is a
	folder of images named as the scenes are. A mask's name may add *\_mask*,
	*\_label*, *\_lab*, *\_L*, *\_gt* or *\_seg*, and either may end in *\_sat*, *\_rgb*,
	*\_img* or *\_image*. Folders tell scenes of one name apart: *masks/2020/a.png*
	is for *2020/a.tif* and not for *2021/a.tif*, while *masks/a.png* is for both.

*--bands* _R_,_G_,_B_
	The bands to show: three, or one for grey, by name (*nir,red,green*) or from 1.
	With one file per band, *4* is *B4*. Features use all bands.

*--nodata* _VALUE_|*none*
	One more value that is nodata. With *none*, only NaN, infinity and what a
	file declares are nodata.

*--model* _PATH_|*none*
	Use this ONNX network too, or not the installed one. See FEATURES.

*--embeddings* _X.npy_
	Your own vectors, one row per item, in place of the features. _X.txt_ beside
	it names each row's item, one per line, by a path from the session, from
	_X.txt_ or from the current folder. Only one array as the source needs no
	list. Their scale does not matter, and up to 128 numbers keep their distances.
	*add* and *apply* need the embeddings of their own items.

An item's *id* is its number, from 0 and fixed for life. Its name, *item*, is its
path from the session file, with *#row* for a row of an array, or *#x,y* for a
patch's corner or a pixel inside a region.

## Options for research

*--features* *terrain*|*glyph*|*region*|*color-lbp*|*pixels*
	Override the choice of features. See FEATURES.

*--preset paper*
	The method of Gu, Jin and Chiu, exactly: *pixels* or *color-lbp*, sigma 0.1,
	alpha 0.99, *llgc* and *minrisk-paper*. Other options override it.

*--sigma* _X_, *--alpha* _X_, *--seed* _N_
	Use the dense Gaussian graph of this width; how far a label spreads, between 0
	and 1 (0.97); the seed of every random choice (0).

*--learner* _L_, *--selector* _S_
	Only the defaults, *llgc* and *minrisk*, are built for speed. A learner's first
	selector is its default:

[[ *llgc*, *gfhf*
:< *minrisk*, *minrisk-paper*, *margin*, *random*
|  *lnp*
:  *margin*, *minrisk-paper*, *random*
|  *cd-lnp*, *svm*
:  *margin*, *random*
|  *mincut*
:  *random*

# THE SCREEN

*label* saves every answer as it is given; one that cannot be saved is reported
in red, and the item stays. 80x24 is enough. *?* lists the keys of the open view,
*Ctrl-L* redraws, *Ctrl-Z* suspends, and *Ctrl-C* quits.

## Answering

For a region, give the class of most of what is outlined.

[[ _name_ *Enter*
:< Give that class. Its start will do, and *Tab* completes it. A new name takes a second *Enter*.
|  _digit_
:  Give the class with that key. If a longer name starts with the digit, add *Enter*.
|  *Space* _name_ *Enter*
:  Take the name as typed, to create 311, or rock beside rockfall.
|  *Right*, *>*
:  Skip. It is asked again last.
|  *&*
:  Mixed: no class has most of it. It teaches nothing, but keeps its prediction on the map.
|  */*
:  Unusable (cloud, blur). It has no class in any export.
|  *|*
:  Split a region along its strongest edge, and answer for each part. Maps have the parts; tables call it mixed.
|  *Left*, *<*
:  Undo your last step, to any depth, also after a resume. Where arrows move a cursor, use *<*.
|  *Ctrl-Y*
:  Redo.
|  *@*
:  Ask another annotator for a blind second opinion on your last label, or the one at the cursor.

If a class's name starts with a command's character, *Alt* with it gives the
command.

Only a picture that was seen can be labeled: an answer counts from 100 ms after
the terminal got the picture, a held key answers once, and pasted text is
ignored. The link's delay is allowed for, except under mosh, or in a tmux that is
nested, has synchronized panes or binds *M-[*.

## Seeing

[[ *Tab*
:< swap item and scene
|  *+* *-*
:  zoom the scene, or the thumbnails
|  *\**
:  stretch the contrast
|  *:*
:  false colour, short-wave infrared, NDVI; needs named bands
|  *~*
:  the item's spectrum beside the classes'; needs over three bands
|  *,*
:  hide a region's outline
|  *#*
:  tint the scene by predicted class, by doubt, or not at all
|  *.*
:  the most similar labeled items
|  *!*
:  the model's guess, which is hidden because it biases the answer

## Views

A view's key opens it, and the same key or *Esc* goes back. Arrows or a click
choose an item, and an answer labels it. On the map and in review, *Del* removes
its label.

*Ctrl-O*, *F2*: the map
	The scene, tinted by class. *Shift* with an arrow jumps, and *PgUp* and *PgDn*
	change the scene. To answer for many items, draw a stroke: drag with the mouse,
	or press *[* and move. A closed loop takes in what it encloses. A stroke must
	be in view, and holds up to 20,000 items. Exports have it as drawn; the model
	learns from up to twelve of its items.

*Ctrl-R*, *F3*: review
	The answered items. *Tab* changes the order: recent, by class, doubtful,
	skipped, conflicts. *Enter* gives a close-up.

*Ctrl-P*, *F4*: pages
	Items that are predicted as one class; *Tab* goes to the next class. *Space* or
	a click strikes one out: it stays unlabeled, and is never predicted as that
	class. An answer puts one right and moves on. *Enter*, twice, accepts the rest.

*Ctrl-F*, *F9*: more like this
	Such a page of the items most like the one on show, to collect a rare class.
	If the item has no label, first give the class that you seek. *>* strikes out
	the rest. *label --like* _PICTURE_ starts here from a file, which needs the
	session's bands and about a patch's size.

*Ctrl-K*, *F5*: classes
	Type a new name to rename the class at the cursor, another class's name to
	merge into it, or *#3c8fd0* or *#blue* to colour it. *Del* removes it with its
	labels, and *Space* adds one. All can be undone.

*Ctrl-D*, *F6*: progress
	What to do next, how many predictions each answer changed, the audit, and the
	annotators. Predictions have settled when the last ten answers changed under
	0.2% each; only an audit tells whether they are right.

	Type a target accuracy and *Enter* for a plan; *0* removes it. Look here as
	often as you like, and stop once it is proven. A proof allows for that, and so
	needs the interval's lower end to be somewhat above the target.

*!*, in pages and progress: the least sure
	A page of the most doubtful predictions. Correct the wrong ones; *Enter*
	accepts the rest. Without a correction it takes a second *Enter*.

*%*, *F7*: the audit
	Answer a random sample, blind: items or, on scenes, marked points. Skip what
	you cannot tell. *PgUp* and *PgDn* go through earlier answers, and *Esc* shows
	the accuracy with its 95% interval. At 75% right, 50 answers give about ±14
	points, and 400 about ±5.

	The model does not learn from the sample, so it stays valid as you label on.
	An item's answer is exported as its label; a point's is not. After *add*, the
	accuracy is unknown until the audit has sampled the new imagery. It takes no
	answers while over 2% of the items are set aside.

*$*, in progress: the audit by the page
	Much faster, but not blind, and the report says so. Corrections are saved with
	their page. Not for scenes.

## Pictures

The terminal needs UTF-8 and 256 colours. fieldmark asks it what it can show,
over SSH too. *--graphics* sets the mode, and *Ctrl-G* or *F8* cycles through them.

[[ *kitty*, *iterm2*, *sixel*
:< real pixels; xterm needs *-ti vt340*
|  *symbols*
:  block characters in 24-bit colour; the lightest on a slow link
|  *dither*
:  the same in 256 colours

Inside tmux, pictures are real pixels in kitty 0.28 or later, in Ghostty, and in
sixel terminals with tmux 3.4 or later, where a page of over nine thumbnails is in
symbols. The screen names a version or setting that is in the way. fieldmark
needs *allow-passthrough* for kitty's pixels and to allow for a link's delay. It
turns that on for its own pane while it has the screen, unless the pane or its
window has a setting of its own (*tmux set -w allow-passthrough off*). If tmux is
at the near end of SSH, set the option yourself and give *--graphics*.

# EXPORT

*-o*, *--output* _PATH_
	The file or folder to make. Without it, *csv*, *jsonl* and *geojson* are printed.

*--format* _F_
	One of those below. By default the output's extension decides, or else *csv*.

*--only human*, *--min-confidence* _P_
	Leave out all predictions, or those less sure than _P_.

*--split* _TRAIN_,_VAL_[,_TEST_]
	Percentages that add up to 100. See *Splits*.

*--force*
	Replace a file, or an earlier export's folder; never a session or its sources.

An export appears whole or not at all. A folder also has *manifest.csv*, with the
columns below, and *classes.csv*, with each class's id, name, colour and counts.
It cannot be the current folder or a mount point.

## Formats

*csv* (.csv, .txt), *jsonl* (.jsonl, .ndjson)
	One row per item, in id order.

*geotiff* (.tif, .tiff)
	The map of class ids on the scene's grid, with a colour table. Unknown is
	nodata: 255, or 65535 once an id passes 254. Class names are in the band's
	metadata as *CLASS\_0* and so on, and for a GIS in *map.tif.aux.xml*, which
	belongs with *map.tif*. *map.confidence.tif* is in percent. For several scenes,
	name a folder: the files are in *maps/* and *confidence/*.

*geojson* (.geojson), *gpkg* (.gpkg)
	Polygons, in longitude and latitude, or for *gpkg* in the first scene's system.
	*--polygons items* gives one per item, with the columns of *csv*. *--polygons
	areas*, the default for regions, gives one per connected area of a class, with
	*class*, *origin*, mean *confidence*, *class_id*, *scene*, *pixels* and *area*.
	These and *geotiff* leave out items without map coordinates. Polygons also leave
	out a scene whose coordinate system is unknown, unless that is so for all. Beside
	*map.gpkg*, *map.qml* gives QGIS the classes' names and colours. One that is there
	is kept; *--force* replaces it only if an export wrote it.

*mask*
	Per scene, an indexed PNG of class ids in *masks/*, and a tinted picture in
	*overlays/*. 255 is unknown, unusable or nodata: have a trainer ignore it.
	Overlapping patches vote, and a person's answer wins. *--images*, which
	*--split* implies, adds the scene's own values in *images/*: a PNG for 8-bit
	grey or colour, and otherwise a *.npy* of height by width by bands.

*folders*
	*03_grass/000017.png* for item 17 of class 3, in 8 bits as it is shown, for
	torchvision's ImageFolder and Keras. A class without items gets no folder, so
	a loader's numbers can be lower than the ids; the export says so.

*npy* (.npy)
	A folder with *images.npy*, *labels.npy* (class ids) and *ids.npy*. Images are
	items by height by width (by bands, if several), in the sources' own values.
	Mixed types become float32. All items must have one size.

*ids*
	Per scene, an int32 *.npy* in *ids/*: the item at each pixel, or -1.

*folders* and *npy* hold the patch around each region. They leave out items that
are mixed or have no class, and up to a tenth of each class's predictions: the
least sure of those under 0.5. *--min-confidence 0* keeps those.

## Columns

[[ *id*, *item*
:< The item's number and name.
|  *class*
:  Empty if the origin is *unusable* or *none*. For *mixed*, the prediction, or a split region's largest class.
|  *origin*
:  *human*, *predicted*, *mixed*, *unusable*, or *none* if no label reaches it.
|  *confidence*
:  From 0 to 1; 1 for a person's label and its exact copies. For a split region, that class's share.
|  *class_id*
:  From 0. No change to one class alters another's id.
|  *annotator*, *time*
:  Of a person's answer; UTC, in ISO 8601.
|  *x*, *y*, *width*, *height*
:  The item's box in the upright image.
|  *map_x*, *map_y*, *crs*
:  Its centre, or the pixel that names a region, in the scene's coordinate system; and that system's code, such as EPSG:32631, or else its name.
|  *pixels*, *area*
:  For regions: their number, and square metres of ground.
|  *split*
:  With *--split*: *train*, *val* or *test*.
|  *file*
:  In the manifest of *folders*: the picture's path.

CSV puts *'* before text that starts with *= + - @ '*, a tab or a return, so
that no spreadsheet runs it. *import* takes it off.

## Splits

*--split 80,10,10* divides *your labels* in those shares among *train/*, *val/*
and *test/*. Predictions go to training only, so that a model is never scored
against guesses. So *val/masks/* is 255 wherever nobody answered; strokes on the
map fill it. *val/pseudo_masks/* has the predictions too: a score against those is
only the agreement with fieldmark.

Neighbours look alike, and would make a test too easy. So items go to a split in
whole groups, of the first kind here that gives every split at least a third of
its share, or else of the kind that comes nearest. The export says when it had to go
down the list.

. Runs of numbered files, such as one drive's frames, if training keeps every class.
. Tenths of such runs, on the same condition.
. Scenes, together with others of the same ground.
. Blocks of a sixth by a sixth of a scene, or larger if it has few regions, unless the classes of a third of the labels would miss training.
. Single items.
. Strips, for labels that crowd together: a class's top or left goes to *test*, its far side to *val*.

No two splits share a pixel. Duplicate images stay together, an item that
overlaps one in a later split is left out, and where a scene is divided, each
split's image is 0 outside its own ground.

Each split gets each class if the labels allow. If not, *folders* makes an empty
folder to keep the numbering, and torchvision needs *allow_empty=True*. The same
labels give the same splits; more labels may give others.

# REPORT

States how good the export would be now, by pixels for scenes and otherwise by
items. It gives the overall accuracy, and per class the user's accuracy (how much
of what is mapped as the class is right), the producer's accuracy (how much of the
class was found) and the area, as mapped and as adjusted for the errors. Areas
are in hectares if every scene has a coordinate system, and otherwise shares.
Hectares count ground once: scenes that overlap share it equally, leaving out any
that has it as nodata or unusable. So several dates of one place give their mean.

The figures and their 95% intervals come from the audit. Its answers, and
people's labels of whole images, are taken as true. What is unusable is left out.

*--truth* _PATH_, *--ignore* _A_,_B_
	Compare with masks, points, polygons or a table instead, as *import* reads
	them, leaving out these classes. Classes are matched by name. Nodata, unusable
	items and ground without an item are left out, and so, except against masks,
	are items that a person labeled. Accuracies are plain ratios. Points and partial
	tables are taken as a simple random sample: they get intervals, and adjust the
	areas of all predictions. Masks and polygons adjust areas only where they lie.
	In the areas, ground of an ignored class counts as it is mapped. An exported
	map is taken too: it is mostly predictions, so it gives agreement, not accuracy.
	*--class-field*, *--item-field* and *--layer* apply.

*-o*, *--output* _FILE.html_
	Also write one self-contained page, with maps of up to 12 scenes and examples
	of each class. It replaces an earlier report, and no other file.

*--json*
	One object. Proportions are from 0 to 1, an interval is a pair, and what is
	unknown is null. *reference* is *audit* or *truth*, and *unit* is *pixel* or
	*item*. Of the *size* units that are judged, *answered* were compared and
	*correct* agree; *passed* could not be compared. *by_page* answers were given on
	a page, and *labels_since* labels came after the audit. *on_labels* units of the
	truth lie on a person's labels, and *correct_on_labels* of those agree.

	Then come *accuracy*, *interval*, *proven*, *confusion*, *target* and *classes*.
	*proven* is the highest target that would be proven. An audit's *accuracy* is
	weighted; the counts and *confusion* are not. A row of *confusion* is the
	reference and a column the prediction, in the order of *classes*, with a last
	column for none. A class has *id*, *name*, *users_accuracy*, *users_interval*,
	*producers_accuracy*, *producers_interval*, *mapped_share*, *share*,
	*share_interval*, *mapped_hectares*, *hectares* and *hectares_interval*.

# IMPORT

Takes labels from a table, a map, class folders or another session (see WORKING
TOGETHER). It is all or nothing, and one undo. It creates the classes that it
meets, and an imported label replaces an item's present one.

*--class-field* _NAME_, *--item-field* _NAME_, *--layer* _A_,_B_
	The columns, and the layers of a vector file, to read.

*--ignore* _A_,_B_
	Leave out these classes or mask values.

*--as* _NAME_
	The annotator of rows that name none. The default is the login name.

*--force*
	Take outdated rows and exported maps too.

## Tables

A table is CSV (commas, semicolons or tabs; UTF-8, or UTF-16 with a byte order
mark), JSON Lines, an *.xlsx* or *.ods* sheet, or an array with one label per
item. Its header names the class, and what is labeled:

[[ the class
:< class, label, class_name, category, land_cover and the like
|  an item
:  item, path, file, image, name and the like; or id
|  a point on the map
:  lon and lat in WGS 84; easting and northing, or x and y, in the scenes' system
|  a point in an image
:  column and row, or x and y, beside the image's name; with width and height, a box from there

```
item,class
"hills.jpg#128,64",grass
```

An item is named as in an export, or by any path or URL whose end fits one file
alone, with or without the extension. Letter case, stray spaces and other columns do
no harm, and 7.0 is the class 7. A row whose class is empty, NA, NaN or NULL is
ignored. Two classes for one item are an error, and so is a list. The columns
*annotator* and *time* (ISO 8601) say who labeled, and when.

*id* means the session's id beside *class* or *label*, and must agree with *item*
if both are there. Beside a file's name or a place it is ignored. If the ids could
also be files (17 and 17.png), or sites with coordinates under unknown headings,
head the session's ids *fieldmark_id*, or give *--item-field id* for names. On
standard input, *id,class* is always the session's.

## Editing an export

Export a table, edit it, keep its columns, and import it:

- To correct a row, change its *class*. It becomes your label.
- To confirm a prediction, set its *origin* to *human*.
- To mark an item unusable, set its *origin* to *unusable* and clear its *class*.
- Predictions that you left alone are ignored.

*An old export undoes no later work.* A row is outdated, and is counted and
ignored, if it repeats an answer that has since been changed or removed, or if its
time is before the item's answer. A class's former name means that class as it is
now. If you split a region, the exported polygons of its parts leave it split. To go
back to an earlier answer, edit a fresh export or give *--force*.

Deleted columns make edits harder to see. Without *class_id*, set the origin of a
corrected prediction to *human* too.

If *origin*, *confidence*, *class_id* and *annotator* are all gone, nothing tells
predictions from labels. So a table with a row for every item, headed *class* and
*id* or *item*, is refused if it has an export's *x* and *width*. It is also refused if
it repeats some of the session's answers and shows another sign of an export:

- it has a column *time* with empty cells;
- it contradicts a later answer;
- of ten or more items on which the model's two best classes nearly tie, it agrees
  with the model on over nine in ten.

Import only the rows that you checked, or give *--force*. On standard input the last
two signs refuse nothing, but later answers are kept. Any other table is taken as a
person's, even if it equals the predictions, and the import says so.

An exported GeoTIFF, mask or *labels.npy* is mostly predictions, and needs *--force*.
Anywhere in the export's folder it is read by that folder's *classes.csv*, and a
value or colour that is not one class's there is refused. Exported polygons are
read like rows.

## Labels that have a place

*Vector files*
	Points and polygons that GDAL reads, in any coordinate system, or in pixels for
	imagery that has none. All layers with shapes and classes are read; if one is
	named like *validation*, choose with *--layer*. Lines are refused.

*LabelMe and COCO*
	A JSON file or a folder of them, drawn at the scenes' size. Run-length masks are
	refused.

*Class rasters and masks*
	Whole numbers or 8-bit colours, placed as for *--mask*. Nodata, negative values
	and the 255 in a mask that *export* wrote are no class.

	Names come from the file's categories; else from a *classes.json*, *classes.csv*
	or *class_dict.csv* in the masks' folder or the one above, such as {"0": "sky",
	"ignore": [255]}, or Roboflow's *\_classes.csv*; else from the value or, in a
	colour picture, the colour, as in 3C1098. A JPEG, also inside a TIFF, needs such
	a list: a pixel takes the listed value or colour that is within 16 of it, or
	else no class.

*Another cut*
	A session that cuts the same imagery differently, or its export, gives its
	labels by overlap, without its history.

A place on the map labels every scene that lies there, such as two dates. But if its
row or feature names a scene, as exports do, it labels no other on that scene's
ground. A session with one date, given the polygons of several, takes its own.

An item takes the class of two thirds of its labeled pixels, if that class covers
over half of the item, has a point or a polygon's middle in it, or holds a
patch's centre (for a raster, with a quarter of the patch). Other items are counted
and left. The very outline of a patch labels that patch alone. A small polygon lies
on top of a large one. As with a stroke, the model learns from only some items of a
large area.

## Class folders

Each of the session's files below _FOLDER_ gets the name of the first folder on
the way down to it that is not a split, such as *train* or *val*.

# WORKING TOGETHER

Several people can label one session at once on one machine, each under a name:
*--as*, or the login name. They need write access to the file and its folder. No
two are shown the same item, and undo takes back only one's own steps.

An item's label is its latest answer that is not a second opinion. A second
opinion that differs is a conflict, which an answer in review settles.

A colleague elsewhere works on a copy, or on a session of the same imagery and
cut, and you *import* their file as often as you like. Their answers, corrections,
undos and changes to classes arrive; skips and requests for a second opinion do
not. Files that have imported one another agree, in any order. If two people
answered an item independently, the later answer is a second opinion. Classes
with one name are one class, and one that was renamed in two ways becomes two.

If the session file is replaced, moved or deleted while it is open, fieldmark
stops writing. On quitting, it writes the session anew as
_SESSION_.rescued-_TIME_.fm, beside it or else in your home folder. Put that in its
place, or *import* it into what is there now.

# OTHER COMMANDS

*status*
	The counts, the classes, the annotators and the audit's result. *--json* has
	the keys *items*, *sources*, *labeled*, *skipped*, *unusable*, *mixed*,
	*conflicts*, *features*, *learner*, *selector*, *classes*, *annotators* and
	*audit*. That is null while the accuracy is unknown, and otherwise has the
	keys of REPORT from *answered* to *confusion*.

*next*
	Prints *id,item* of the next query, and changes nothing. *-n* (*--count*) _K_,
	up to 10,000, names items that are useful together. Add a *class* column, and
	*import* takes the result.

*classes*
	Prints *id,class,key,labeled*, after an action if one is given: *add* _NAME_...,
	*rename* _OLD_ _NEW_, *merge* _NAME_... _INTO_, *remove* _NAME_... (with their
	labels), *load* _LEGEND_, or *colour* [_NAME_ _COLOUR_], which also lists the
	colours. A colour is *3c8fd0*, *60,143,208* or *blue*. A legend's ids must be
	free, or already its classes'. Undo on the screen offers to take an action back.
	Letter case does not tell classes apart.

*add*
	Brings in more imagery, and keeps every id and label. It is cut as at *new*,
	unless *--patch* or *--stride* says otherwise, and takes *--mask*, *--model*
	and *--embeddings*. Files that the session has are ignored, under any name or
	cut. Regions and patches cannot be mixed. It can take as long as *new* on all
	the imagery, and an open screen must be restarted to show the new items.

*apply*
	Classifies imagery outside the session, which does not change. It takes the
	options of *add* and *export*; a smaller *--stride* gives a finer map of patches.
	Ids count from 0 in the new imagery. Items unlike the session's, such as cloud,
	get a low confidence, and a copy of an answered item gets that answer.

*relink*
	Finds moved, renamed or converted sources under _FOLDER_ by their bytes or
	pixels. It keeps what it finds, and exits with 1 if anything is still lost.

# SOURCES

A _SOURCE_ is a folder, archive, image or array. Sources stay where they are, are
never written to, and never make fieldmark open a network connection. Folders are
walked recursively, through links, and ids follow the byte order of the paths.
Hidden files and fieldmark's own exports are ignored; whatever else is left out is
counted or named.

## Formats

*PNG, JPEG*
	Every common type and depth, turned upright by the EXIF orientation, in
	coordinates and exports too. No gamma or profile is applied.

*TIFF, GeoTIFF, VRT, JPEG 2000, ENVI, BMP and GDAL's other local formats*
	Any number of bands. A scene may be larger than memory, and a tiled TIFF is
	quickest. Values other than 8- and 16-bit integers are read as 32-bit floats.

*zip, tar, tar.gz, npz, netCDF, HDF, and TIFF with pages*
	Read in place, like folders. Paths such as *order.zip/a.tif*, *cube.nc/ndvi* and
	*stack.tif/2* are sources too. Unpack a large tar.gz, which is slow to show.

*.npy and IDX, plain or gzipped*
	N x H x W, N x H x W x C, N x C x H x W and N x S² (S from 8) are N items, and
	are not cut. H x W, H x W x C and C x H x W are one image. A shape that could be
	either is many images if there are under ten files and no *--patch*.

All but PNG, JPEG, .npy and IDX need a build with GDAL. An image is put on the map by
its own georeferencing, by a world file with a *.prj*, or by an affine fit to its
ground control points, whose error *new* states.

## Products and bands

Sentinel-1 and -2, Landsat 4 to 9, HLS and PlanetScope open as they come.
Georeferenced files of the same ground whose names differ only by the band (*B4*,
*band4*, *red*, *VV*) are one scene, on the finest of their grids. So are a file's
variables, with one scene per step in time. If a file has only one variable,
its steps in time are the bands of one scene.

Quality layers (*QA*, *SCL*, *udm2*), previews, class masks and the photographs behind
a drone's mosaic are left out. To use such a file, name it without the imagery.
Landsat's temperature is left out if it has gaps, unless the session has that band.

Bands get names, such as *red*, *nir* or *vv*, from the file or the sensor. Unnamed
bands are shown as if in the order of wavelength, and are matched by position. A
session has the bands that all its first sources have, and *add* and *apply* refuse
a source that lacks one. They also refuse one whose pixels are over 1.5 times as
large or small on the ground as any that the session has, and say how to resample
it. Grey may be mixed with colour, and images may differ in size.

Stored values are converted to physical ones where the file or the sensor gives a
scale, and radar to decibels. Keep products with their metadata: Landsat Level 1
needs its MTL file, and Sentinel-2's offset comes from *MTD\_MSIL\*.xml*, or else
from the baseline or date in the path. 8-bit pictures are shown as they are. Other
imagery gets one linear stretch for the whole session, from about the 1st to the
99th percentile.

## Nodata

Nodata affects neither the stretch nor the features, and a patch that is more than
half nodata is left out. It is:

- what a file declares by a nodata value, alpha, transparency or a mask;
- NaN, infinity, -9999, -32768 and magnitudes above 10^30;
- in a georeferenced raster, zero in every band where it joins the edge, or in
  8-bit colour a sharp white collar.

A nodata value of 0, or any in an 8-bit image, counts only where all the bands of its
file have it.
A fourth band that is marked as alpha but varies like imagery, as in NAIP, is *nir*.

## Moved and changed sources

A source is known by its path from the session and by its pixels, so it may be
recompressed, or have its georeferencing corrected. Items whose pixels are gone or
changed are named and *set aside*: they keep their labels and stay in tables and
maps, but are not shown, and not written to *folders* or *npy*. They come back when
the file does, or with *relink*. To label a changed picture anew, *add* it under
another name.

A VRT's inputs and a source's side files count too, also those that are written
later. A world file or *.prj* moves the source on the map, and a *.msk* or a nodata
value in an *.aux.xml* changes its pixels. A new scale or offset, as from an MTL
file, is pointed out, and the session keeps the one that it was made with.

# FEATURES

Features turn an item into the vector by which similarity is judged. *new* chooses
them from the data, and says which.

*terrain*, and for regions *region*
	Colour and texture in all bands, for anything without an orientation. A patch
	needs 16 pixels a side, and 32 is better. One over 128 x 128 may be scaled down.

*glyph*
	The shape of one mark on a plain background. Its direction counts; its place,
	size, slant and colour do not, so *o* and *O* look alike. Give *--features*
	yourself if grey objects, such as cells, lie at any angle.

*color-lbp*, *pixels*
	The paper's two: histograms of colours and local binary patterns, or the pixels.

## A pretrained network

Where classes are things and not textures, a network tells them apart far better.
*data/model*, in fieldmark's source folder, fetches ONNX Runtime and DINOv2-small
into _$XDG\_DATA\_HOME/fieldmark_ (_~/.local/share/fieldmark_). Delete that folder
to undo it.

*new* and *simulate* then add the network to the features of colour and grey
imagery, unless *--features*, *--embeddings* or *--preset* is given. Above about
40,000 small pictures, 8,000 large ones or 400,000 regions, which take minutes,
they use it only if *--model* names it. Labeling and export need no model. *add*
and *apply* need the same one; if it has moved, give *--model*.

For a model of your own, run *data/model runtime* and give *--model*. It is one
ONNX file of up to 1 GiB, without external data or a Loop, that runs in 4 GiB.

- It has one input, float32 or uint8, for a batch of 1, with the bands first or
  last. If its size is open, pictures get 98 to 224 pixels a side.
- A model of three bands gets those that are shown, and one of one band their
  mean. Any other must have the imagery's bands, in the first source's order.
- Values are those of the stretch, from 0 to 1 (255 for uint8). Floats are then
  standardised by *mean* and *std* in the model's metadata, or for three bands
  without these, by ImageNet's.
- Up to 8 float32 outputs of up to 8,192 channels are used. If fewer than two are
  feature maps or grids of tokens, four are taken from inside it, so a plain
  classifier will do. For a U-Net, declare the encoder's stages as outputs.

# SIMULATE

Answers the queries from known classes, and prints the learning curve beside that
of random selection. It takes the options of *new*.

*--truth* _PATH_
	Labels in any form that *import* reads, except a session; *--class-field*,
	*--item-field* and *--layer* apply. The default is the sources' folders.

*--classes* _A_,_B_, *--ignore* _A_,_B_, *--unusable*
	Use only these classes, or leave these out. Items without a class are left
	out too, or with *--unusable* are answered as unusable.

*--map*, *--purity* _P_
	Score the whole map of patches, as is the default for regions. An item has the
	class that covers _P_ of it (0.9; for a map, two thirds). On a map, any other
	is answered as mixed, which uses up a query.

*--budget* _N_, *--at* _N_,_N_, *--trials* _T_
	The queries per trial (100), those after which to score, and the trials (3).

*--hold-out* _P_
	Keep this share of each class out of the graph and the queries, and score on it
	too. The features are still fitted to all items. Use it to compare methods: one
	that asks about the hard items leaves easier ones unlabeled.

*--per-class* _N_, *--initial* _N_
	Draw _N_ items per class for each trial; start with _N_ labels per class.

*--wrong* _P_, *--batch* _K_
	Answer this share of the queries wrongly; choose _K_ at a time.

*--methods* _M_,_M_
	What to compare, on the same samples. A method is words joined by *+*: a
	learner, a selector, features, *sigma=*_X_, *alpha=*_X_, *paper* or *default*.
	*paper-five* is the five methods of Gu, Jin and Chiu.

*--plot* _X.svg_, *--chart*
	Write the curves as a picture; draw them even if standard error is no terminal.

The columns are *queries*, *labels*, *method*, *classes_found*, and means in percent
of the items still unlabeled: *accuracy* and its *sd*; *balanced_accuracy*, the mean
over classes; *sure_share*, the part with a confidence of 0.9 or more, and its
*sure_accuracy*. *--hold-out* adds *held_out_accuracy* and *held_out_sd*. A map adds
*pixel_accuracy*, *pixel_sd* and *mean_iou*, over the pixels that have truth and an
item, and *unclear_share*, the queries that got no class. No map is scored with
*--hold-out* or *--per-class*.

# LIMITS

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
|  a table, or a gzipped array unpacked
:  4 GiB

fieldmark uses up to 16 cores; *taskset* gives it fewer. Under *ulimit -v* it
needs 300 MB on Debian 12 and 440 MB on Debian 13, and up to 250 MB more with GDAL's
formats or large patches. It then uses one core per 400 MB.

To decode each pixel only once, *new* keeps the imagery in memory if it fits in 1.5
GiB and in a quarter of the memory that the machine, the container or the batch job
allows.

# SEE ALSO

*fieldmark*(5) for the session file, *fieldmark*(7) for the method and figures.
