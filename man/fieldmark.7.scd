fieldmark(7)

# NAME

fieldmark - the method, the papers' methods, and measured figures

# DESCRIPTION

Items become vectors, and vectors a graph. Labels spread over the graph by LLGC,
Learning with Local and Global Consistency, and MinRisk asks about the item
whose label is expected to remove the most risk. The pair is from the first of
two papers, whose methods are all here too:

- Y. Gu, Z. Jin and S. C. Chiu, _Combining Active Learning and Semi-supervised
  Learning Using Local and Global Consistency_.
- C. Zhang, S. Wang, D. Li, J. Yang and H. Chen, _Prior class dissimilarity based
  linear neighborhood propagation_, Knowledge-Based Systems 83 (2015) 58-65.

# THE DEFAULT METHOD

The learner *llgc* with the selector *minrisk*. One set of constants serves
every pool.

## The graph

It is an anchor graph. Items with equal vectors count once. Up to 2,048
different vectors, each is a node. A larger pool has 2,048 to 4,096 k-means
centres as its nodes, and an item is a blend of its six nearest: its row of Z.
So a step costs about the same for ten thousand items as for a million.

Each node is joined to its 10 nearest (fewer under 100 nodes) with the weight
exp(-3 d^2 / d10^2), where d10 is the distance to the last. The scale of the
vectors therefore never matters. A node that is a heap of exact copies, such as
burnt-out sky, joins no others itself. Where items are blends, as much weight again
comes from Z'Z. With D the sums of the rows of W, and alpha 0.97:

```
S = D^-1/2 W D^-1/2     Q = (I - alpha S)^-1     F = QY
```

Q is scaled to a unit diagonal. A label adds its item's column of Q to its
class's column of F, in place. The sums are integers, so an undo restores every
bit.

## Prediction

The graph alone levels off, since it cannot tell the items of a node apart. A
kernel ridge regression on the labeled items' own vectors can. Its kernel is
(1 + d^2 / w^2)^-2, where w is the usual distance between two nodes.

Class j has n(j) labels, and u(j) is n(j) over twice the median n, but at least
1. A row of F has the sum s, of which r is from labels that the ridge has yet to
be fitted to. With eps the mean of Q:

```
share(j) = (F[j] / sqrt(n(j) u(j)))^1.5, scaled to a sum of 1
score(j) = (2 - v) share(j) + v ridge(j),   v = (1 + g) (1 - r/s)
P(j)     = exp(T score(j)) / (1 + sum over t of exp(T score(t)))
           * s / (s + eps)
```

g is 0, but 0.75 for regions, whose classes shade into each other instead of
forming clusters; they also have 0.7 w^2 for w^2. The prediction is the class with
the largest P. Dividing by n and u keeps a class from winning by an import, and
the power lifts the near classes above the background that many far ones add up
to. There is no class mass normalisation, which fails on unbalanced scenes. The 1
and eps stand for a class not seen yet. An item that no label reaches through the
graph has no class. In an export, an exact copy of a labeled item has its class,
and one of an unusable item has none.

While labeling, the ridge is refitted on another thread at fixed label counts,
about 6% apart, and each fit comes into force a fixed number of labels later.
So no key waits for it, and a resumed session asks what an uninterrupted one
would. Changing an old label starts a refit at once, also on that thread: the
classes' shares and the map's tint follow when it is done, and only a new
answer or query waits for it. An export refits it to every label.

F always has every label. The ridge has at most 2,048 while labeling and 4,096
in an export: half drawn evenly from the classes, and half from where classes
meet. Where items times labels pass 500 million, an export fits 512 ridges, each to
the 384 labels nearest to a cluster of nodes (Bottou and Vapnik, 1992). On five
pools with 1,000 to 4,000 labels that cost 0.2 points on average, and 0.6 at most.

## Which item is asked

The risk is the expected number of errors. The paper's eq. (9) rewards
confidence, right or wrong, and on many graphs it keeps feeding the class that
leads. The default lets the answer j
at node k move P by its surprise, as it would move a Gaussian field, so only
decisions that change remove risk. With T = 3, and c the class now predicted at
node i:

```
P'(t|i) = P(t|i) + Q[i,k] / (1 + s(k)/2) * ([t = j] - P(t|k))
gain(k) = sum over j of P(j|k) *
          sum over i of w(i) max(0, P'(j|i) - P'(c|i))
          + (eps / (eps + s(k)))^2 mean(w) tail(k)
```

j runs over the three likeliest classes, and over one that stands for all
others: it has the rest of the probability as an answer, and otherwise a P of 0.
So work starts from no labels and no class list. Only the 96 largest entries of
a row of Q take part in the sum over i, and fewer in a small pool. The others
add up to tail(k), which counts where no label reaches yet: it sends the first
questions to large clusters before small, tight ones. w(i) is the number of open
items at node i, times its damping.

The gain fades slowly as F fills, and the risk that is left lies in single
items. The query is the item, of N, with the largest

```
value   = (gain + 0.0003 N doubt) damping
doubt   = (1 - (P(first) - P(second))) / (1 + r)
damping = 0.15 / (0.15 + K) * eps / (eps + K')
```

K is the sum of the columns of the skipped, unusable and mixed items, so their near
twins do not come next. The candidates are each node's most typical open item,
and up to 512 that the ridge is least sure of. A node's exact copies come last.

Among regions, large ones come first: they settle more of the map. The best node
is asked about by the largest item of its most typical quarter. With l labels and
rho = l / (l + 100), the value of one of the 512 is multiplied by
(its area / the mean)^(1.4 rho). So that small classes are not neglected, the doubt
is multiplied by max(1, mean(n) / n(j))^(0.55 rho), where j is the rarer of the two
likeliest classes. A mixed region says little about its twins, and counts 0.15 in K.

For a batch, and for several annotators, each item chosen is supposed to get its
predicted class, and the next is chosen from there. K' is the sum of the columns
of those that have no prediction.

## Confidence and doubt

With m(j) = n(j) / u(j):

```
confidence = P(j) min(1, m(j) / (1 + sum over t of P(t) (m(t) - 1)))
```

So a class that rests on fewer labels than its rivals is trusted less. Here T is
fitted by temperature scaling. Both parts of the score have a closed form with
one label left out, and T is the value from 1 to 10 under which up to 768 of the
labels, each left out, are likeliest, with a prior about ln(labels). So
confidence falls by itself on imagery that the features tell apart badly, and
when answers are inconsistent. With one class T is 0, and confidence at most 0.5.

It cannot allow for a class that hides within another and has not been found.
The audit measures what is so.

*apply* multiplies the confidence by a weight for novelty. An item's outlier score
is d / sqrt(s), where d is its mean distance to its k nearest items of the pool,
and s is the mean d of those. The weight is 1 up to the 99th percentile of the
pool's own scores, and falls exponentially from there. The larger weight of k = 1
and k = 10 counts. Distances are taken both before and after the vectors are scaled
to unit length, and the smaller weight counts. The pool is represented by up to
8,192 random items that do not overlap, and a quarter as many labeled ones.

The weight catches clouds, noise and photographs beside satellite patches. It is
weaker among glyphs, and for flat colours beside photographs.

The most doubtful label is the one whose class has the least margin in the scores
when it is left out.

## More like this

The 1,000 items nearest to the mean of the examples are ranked by kernel ridge
regression on the examples and the items struck out, with a correction for
hubness (CSLS). With 25 of one MNIST digit among 10,000 others, *label --like*
at 80x24 (24 thumbnails a page) and true answers, two pages found at least 22
from 45 of 50 examples, five per digit. The median was 24, and 23 or more for
every digit; the worst examples found 1, 8 and 11. The constants were chosen on
other draws from MNIST.

# FEATURES

## terrain

The bands are mixed into components: brightness, red - green and yellow - blue
for three bands, and otherwise brightness and up to 14 principal components of
the rest. Each component gives five quantiles of its tone, taken on logarithms
of the bands, and its roughness at up to four scales. At up to three scales the
three leading components also give

- the covariances of colour, steepness and curvature, as Cholesky factors;
- how far edges agree in direction, in cells of growing size;
- rotation-invariant local binary patterns of brightness, at two radii;
- the responses of 32 filters of 4 x 4 pixels, each in its 8 turned and mirrored
  forms. The filters are learned from the pool, by spherical k-means on whitened
  windows.

Another 32 filters are applied to maps of steepness, curvature and brightness,
and see how rough and calm places are arranged. A colour patch of 64 x 64 pixels
is described by 756 numbers.

## glyph

The ground is a plane fitted to the border, and ink is what lies off it. Bold,
tightly cropped marks can cover most of their border. In such a pool the ground is
the tone that prefers the corners, and a negative is no longer the same glyph. The
ink's moments give a centre, slant, width and height, with which it is redrawn on
a canvas of 24 x 24. Its gradients are split between 8 directions, summed around
7 x 7 points, and raised to the power 3/8.

*glyph* is chosen where most marks lie to one side of their ground, and keep away
from their borders or corners. Blanks, with under 0.4 of the marks' contrast, are
not counted, and may be up to nine tenths of a pool of pen strokes.

## The projection

Both descriptions are shortened to 64 numbers by a discriminant analysis that
needs no labels. On a sample of n items, at most 4,096, let T be the covariance
of the descriptions, N that of the differences between each item and its 4
nearest neighbours, and V that of the differences between two variants of one
item: its two halves for terrain, and two slight tilts for a glyph. The axes are
the leading solutions of

	T a = λ (N + v V + r I) a,    r = 0.35 trace(N) / n

which are the directions in which the pool varies much and a class little. v is
0.5, but 0.2 for halves, which differ more than two pictures of one thing do.
Neighbours are found twice, the second time along the first axes. A constant is
added as the last coordinate, and the vector is scaled to unit length. N is what
matters most: principal components alone are some points less accurate.

## A network

A picture's description is each channel's mean and standard deviation over each
of four feature maps: for DINOv2-small, with 8-bit weights, those after blocks 3,
6, 9 and 12. The last layer alone is far worse. The projection, whose variants are
turned and mirrored copies (none for glyphs), makes a vector v of it.

v is joined to the features' vector b. Vectors that see classes have near
neighbours, which the relative contrast C measures: the mean squared distance,
over that to the 10 nearest items that share no pixels. Where b has weight 1, v has

	w = min(0.6, (C(v) / C(b) / 2)²)

and the projection shortens the two to 64 numbers, so a step costs what it does
without a model.

A scene of regions is scaled so that a region is 23 pixels across, and run once,
in tiles of 224 that overlap by a quarter. A region gets the mean of each map over
its pixels. Regions that adjoin share cells, and would mislead the projection. So
v gets the share w of the variance beside b, and their principal components are kept.

# REGIONS

## The cut

The square roots of the bands are mixed into up to 16 components: brightness and
opponent colours, or brightness and the partly whitened principal components of
the rest. Starting from single pixels, neighbours merge by mutual best fit (Baatz
and Schaepe, 2000) under Ward's criterion, on five components and the position.
The contrast at which merging stops is fitted to 96 small windows, so that the
mean area is N^2. A region under 0.15 N^2 merges at any contrast. Each tile of
1,024 pixels is cut with a margin and keeps whole regions, so no seam shows.

*auto* takes N as 0.2 times the fourth root of the pixels with data, and at least
3. With over four bands the factor is 0.16 and N from 2 to 8, since a spectrum
tells a class from few pixels. N is raised to keep to about 900,000 regions.

## The features

A region's pixels give its mean components and, at four octaves, the strength of
edges, lines and spots, and how far their directions agree. These statistics are
also diffused over the adjacency graph: 6 and 24 steps see the surroundings, and 3
and 20 steps that stop at edges see the rest of the same field, roof or road.
The projection above shortens the five sets to 64
numbers, with white noise in place of variants.

Camera frames add a region's place in the frame and the direction of its edges.
Four or more images that are not georeferenced are taken for such frames if their
tops differ from their bottoms in one way, by a paired t-test.

A region's shape, its local binary patterns and its position in an aerial scene are
left out, classes are not smoothed over adjoining regions, and the ridge's metric is
not learned from the labels: each gains under half a point, or loses.

## Strokes

The items of a stroke are much alike, and as labels they would outvote the rest.
So the model is told only the medoids of a k-means clustering of them: one per
8 items, and at most one per 4 labels that it has, within 3 to 12. The others
are not asked about, and damp no query.

The limits were chosen on dubai and nc\_landsat, so that a stroke does not make the
rest of the map worse.

# THE AUDIT

The sample is stratified by predicted class, in proportion to the square root of
each class's size, so that rare classes are sampled. Each unit is logged with the
weight that it had when it was drawn. Imagery that is added later, and items that
lose their labels, are sampled and weighted apart.

The estimates are weighted means within the classes of the map as it is now. While
that is the map that was sampled, they are those of Olofsson et al. (2014, _Remote
Sensing of Environment_ 148, 42-57), whose worked example the tests reproduce. Items
with a person's label are counted as right, not estimated. What was passed over is
taken to be like the rest, and a class of the map that has no sample adds nothing to
the others' areas. An answer whose class was removed counts as an error, and
is in no row of the confusion table. *status* and the screen measure large scenes on
a grid and count nodata inside patches, so their figures can differ slightly from
those of *report*.

The paper's intervals, of 1.96 standard errors, are too short when a class shows
no error. Here each end supposes one more unit that speaks for it, in the class
where that counts most, and is a quantile of the beta distribution with the
resulting mean and variance. For one class this is Clopper and Pearson's interval.
A class without a sample widens it by its whole size. Among items, labels given
after the audit widen the overall interval too: they may have mended more or fewer
errors than their share.

An interval holds for a sample whose size was fixed beforehand. Someone who looks
after every page, and stops once its lower end reaches a target, succeeds about one
time in ten with a map that is just under it. So a proof is a sequential test. It
asks that the sample be 40 times as likely on average over all error rates below the
allowed one as at that rate itself. A map that is under the target ever passes with
a probability of at most 1 in 40 (Ville's inequality; for several strata, as far as
the beta distribution fits). That takes about twice the answers.

To reach a target, the progress view picks the number of least sure items that
makes checking them and the proof together the least work. It takes the errors
from the confidences at first, and from the audit as that grows.

# THE PAPERS' METHODS

## --preset paper

Vectors have unit length, every item is a node, and W is the dense Gaussian of
width 0.1, with alpha 0.99. The paper does not say how features are scaled; unit
length reproduces its result. *minrisk-paper* asks about the k with the least

```
risk(k) = sum over j of P(j|k) *
          sum over i of (1 - max F'[i,:] / sum F'[i,:])
```

where P(j|k) is F[k,j] over the sum of its row, and F' is F once k has class j.
The sum takes in labeled rows too. Until two classes have a label it is 0/0, and
the choice is random.

Eq. (11) and Table 1 have a misprint: labeling item k as class j adds column *k*
of Q to column j of F. Step 3 of LLGC prints sigma for alpha. Since Q is not
negative, a row's new maximum is the larger of the old one and F[i,j] + Q[i,k].
So a query is one pass over Q, not the O(n^2 c^2) of Table 1.

## The others

*margin*, *random*
	MU, the smallest gap between the two largest scores, and RS. With the
	preset, the gap is eq. (12) on raw F, which favours items that are far from
	all labels. On normalised rows, MU comes within a point of MinRisk in the
	experiment of section 4.1.

*gfhf*
	The harmonic solution, the second paper's GRF. Its look-ahead is a rank-one
	update of the inverse. Only decisions that change can remove its risk, so on
	it the two MinRisk selectors are the same.

*svm*
	One RBF machine per class, by LIBSVM; with *margin* it is MCLU+SVM. The paper
	gives no settings. C is 100, and gamma 1 over the vectors' total variance.

*mincut*
	The minimum cut of each class against the rest. Its scores are 1 or 0, and so
	its confidence means nothing.

*lnp*
	Each node is rebuilt from its 10 nearest, with weights that are not negative
	and sum to 1. That W is not symmetric, and Q = (I - alpha W)^-1.

*cd-lnp*
	*A reconstruction*, as only the paper's opening could be had. It is LNP on
	neighbours chosen by supervised Isomap's dissimilarity: sqrt(1 - exp(-d^2/b))
	within a class and sqrt(exp(d^2/b)) - 0.5 across, with b the mean of d^2. An
	unlabeled item has the class that plain LNP gives it.

# FIGURES

*tests/bench/run* _DATA_ prints the figures below; *--only* names a part, as in
the headings. They were taken on two cores of an AMD EPYC (Zen 5), under Debian 12,
with default options, no model and OpenBLAS's AVX2 kernels. The processor is shared
with other work, and times vary with its load by a factor of two or more. *new* is mostly
vector arithmetic, so it gains more from a recent processor than the peer does. On two
cores of a first-generation EPYC it takes 10.5 s on dubai, and 5.2 s on eurosat, where
the peer takes 16.6 s.

Two pools had no part in choosing any constant of their features or method: *digits*,
and *ai4mars* as patches. Nor had the last three sets of scenes. All others had, so
expect less on other imagery; *fieldmark simulate* measures yours.

## scenes

Percent of the pixels right / mean IoU of the whole map, after so many answers about
regions, as the mean of three seeds. A query without a clear answer counts too;
*unclear* is their percentage. Regions without any truth are left out.

The forest is the method of ilastik and Labkit: a random forest on multi-scale pixel
features, with one dab of a brush per answer. It has the better of random and
smallest-margin dabs, in one run, and was not run on camvid and ai4mars.

```
answers                100         300       1,000  unclear
dubai            78.1/59.8   82.4/66.7   84.9/71.4       13
  at random      74.1/51.1   78.8/58.9   82.2/66.2        9
  forest         66.5/43.0   70.4/47.5   73.9/52.5
camvid           81.9/41.0   86.8/51.0   90.7/61.3        6
  at random      78.1/31.8   82.5/39.5   86.7/48.9        5
ai4mars          90.2/63.1   93.9/70.0   97.4/80.8        3
  at random      83.9/48.7   89.5/59.3   93.1/67.5        0
nc_landsat       72.9/37.4   76.0/41.4   79.5/49.2       22
  at random      69.6/27.2   72.9/35.5   76.6/41.7       12
  forest         71.4/28.1   74.3/33.5   80.2/42.9
  squares of 16  69.0/22.8   70.1/27.7   70.0/27.5       40
indian_pines     96.1/87.5   98.7/98.4   99.2/99.1        0
  at random      88.0/71.0   94.9/84.7   98.8/97.1        0
  forest         89.2/69.7   99.2/99.1     100/100

atlanta          97.0/65.1   97.5/70.3   98.1/78.0        6
  at random      95.9/48.8   96.0/50.9   96.5/59.5        1
  forest         95.4/50.6   96.4/54.3   96.9/60.6
las_vegas        97.3/62.3   98.3/76.8   98.7/82.1       10
  at random      96.9/57.8   97.1/62.4   97.3/70.9        1
  forest         96.8/48.5   97.5/63.3   98.2/70.9
etat_major         100/100     100/100                    0
  at random      99.2/84.2    100/99.9                    0
  forest          100/86.6     100/100
```

Over 95% of atlanta and las\_vegas is background, so only their IoU tells much, and
etat\_major has truth in just 450 regions.

The forest draws level or ahead on the two small scenes of many bands, once it has
hundreds of answers. The mean IoU of nc\_landsat rests on two classes of under 0.5%
of the pixels: at 1,000 answers, runs with other seeds gave 47 to 51.
At 100 answers, other seeds move a figure by about a point.
*new* takes 4.9 s and 315 MB on dubai, and 48 s and 1.5 GB on a scene of
10,980 x 10,980 with 10 bands.

## accuracy

Percent right of a fifth of each class that was held out of the pool
(*simulate --hold-out 0.2*), from no labels and no class list, as the mean of five
seeds. After the slash stands random selection with the same learner. The features
were fitted to all items, without their classes. Patches of one photograph or frame
can be on both sides in msrc and ai4mars.

```
labels           20          50         100         300
aid       45.6/32.2   62.1/45.8   69.4/56.6   79.0/71.6
eurosat   86.0/73.5   91.4/84.3   93.0/89.3   94.7/92.1
msrc      94.1/89.8   96.6/92.5   98.0/95.4   98.9/96.8
usps      99.0/84.6   99.0/98.7   99.0/98.8   99.1/98.9
kmnist    79.1/54.3   94.4/77.1   96.3/88.5   97.5/94.1
ai4mars   91.5/90.2   94.1/91.4   95.5/91.7   96.4/93.9
digits    98.8/81.6   99.7/94.5   99.7/98.5   99.7/99.5
```

The peer is scikit-learn's RBF SVC, one per class, with a k-means start and
smallest-margin queries, on its own draws of a fifth. Its features are histograms of
colour and of LBP at three scales, or a digit's pixels. On fieldmark's vectors only
the method differs. Most of the lead comes from the features.

```
                       aid 50   100  eurosat 50   100  digits 50   100
fieldmark                62.1  69.4        91.4  93.0       99.7  99.7
SVC, the same vectors    57.4  63.0        85.6  89.2       99.2  99.7
SVC, its own features    26.4  32.8        61.5  70.4       94.1  97.2
```

Percent right of the unlabeled items given a confidence of 0.9 or more, and in
brackets their share:

```
labels          20         50        100         300
aid       97.7 (4)  89.6 (38)  91.3 (50)   94.5 (63)
eurosat  96.7 (33)  97.7 (66)  98.3 (74)   99.1 (81)
kmnist       - (0)  98.7 (69)  98.8 (88)   99.5 (90)
ai4mars   99.6 (7)  99.8 (32)  99.5 (74)   99.9 (100)
```

On eurosat, batches of 10 cost 0.2 points at 100 labels. With a tenth of 300 answers
wrong it has 93.7.

## audit

Of 1,000 simulated audits, how many had an interval that held the export's true
accuracy, and the true area of the worst covered class over 2%. The samples were
drawn from the map at 100 answers, and scored against it and again against the
map at 400. The intervals were about 27, 15 and 9 points wide.

```
pool        map      % right  50 answers       150       400
dubai       sampled     76.9    975, 976  965, 959  958, 952
dubai       later       82.1    977, 985  962, 966  959, 969
nc_landsat  sampled     72.6    975, 977  962, 971  955, 961
nc_landsat  later       76.7    970, 987  960, 977  949, 961
aid         sampled     70.3    987, 993  981, 978  958, 971
aid         later       83.7    995, 998  975, 994  973, 983
```

An annotator who makes no mistakes and follows the progress view, with the 24
digits that a page has at 80x24, went from nothing to a proven 99% in 302 to 356
keystrokes on usps, and 341 to 406 on the first 10,000 of mnist (5 seeds each;
every arrow key counts). The exports were then 99.8 to 99.9% right. The plan's
constants were chosen on these two pools. All 70,000 of mnist took 1,094 keystrokes,
and *report* on them 0.2 s of CPU, also with *-o* or *--truth*.

## training

An SVC learns from the *npy* export of a session on up to 4,000 items, and is
scored on a quarter as many that were kept out of it. Its features are colour
histograms and multi-scale LBP, or a glyph's pixels. One draw; percent right from
the default export, from every prediction, and from the answers alone.

```
           30 answers        100 answers       1,000 answers
eurosat  82.6 83.2 50.1    86.3 85.3 69.8    88.1 88.2 83.1
aid      47.9 47.9 21.1    59.4 60.2 30.4    66.9 66.3 48.6
usps     96.8 96.8 67.4    97.1 97.1 75.9    96.8 96.8 96.0
kmnist   83.2 83.8 38.8    88.8 89.0 50.6    88.3 88.3 77.0
msrc     91.5 91.5 49.4    94.7 94.7 78.3    95.6 95.6 95.3
```

Nearly all predictions help. Leaving out the doubtful ones changes these figures
by less than their noise, and a stricter rule starves the classes that have few
answers, so the default drops little. kmnist and msrc had no part in choosing it.

## peer

scikit-learn's LabelSpreading on a 10-neighbour graph that is built once, with
smallest-margin queries, on a colour histogram and scikit-image's LBP. On eurosat
it takes 8.4 s to set up and 119 ms per step, in one run.

## network

With the model that *data/model* installs, and without: percent right of the items
still unlabeled, as the mean of five seeds. The
recipe was chosen on parts of aid, eurosat, camvid and dubai, and the weight also
on usps and kmnist. The peer has the mean token of the same model's last layer, a
k-means start, logistic regression and smallest-margin queries (3 seeds on aid).

```
labels                25     50    100    200
aid, with           72.2   85.9   88.9   91.2
  without           54.6   64.5   71.7   77.7
  peer              42.9   47.9   60.8   72.9
eurosat, with       92.9   95.2   96.4   97.1
  without           87.2   91.2   93.0   94.5
  peer              76.7   82.1   86.0   89.9
```

After 100 answers about regions, camvid's map has 90.9/62.4 with the model; *scenes*
has the figures without. The model adds little on aerial scenes. It lowers the mean
IoU on nc\_landsat, which has six bands and so gets it only by *--model*.

Seconds for *new* with the model, on a processor with AVX-512 VNNI; others are slower:

```
           bare inference   new
aid                    58    66
eurosat                69    74
```

## speed

Commands are timed whole, with warm caches. A key's time runs from its write on an
80x24 pseudo-terminal until the last byte of the next item's picture is read: it
includes the commit, but not the terminal's own drawing. The 100 answers are random,
0.4 s apart; meanwhile the likely next pictures are prepared. The two large pools
are JPEGs of 16 megapixels that are laid together from eurosat: 252 cut with
*--patch 64*, and four with *--regions 8*. This table alone is from a Zen 3, on which
*new* takes up to 2.4 times as long as on the Zen 5.

```
                         eurosat   mnist    patches  regions
items                     13,500  70,000  1,000,188  982,267
labels                       200     200      5,000    5,000
classes                       10      10         50       50
new, s                       3.3     1.6        151       28
new, MB of memory            252     142        907      835
update and select, ms       0.46    0.53       1.43     1.41
status, ms                    24      12         46      115
next, ms                      73      46        377      438
export csv, ms                79      86      2,054    2,144
resume, ms                    78      47        362      537
key to picture, p95, ms      8.5     4.5        6.9      7.1
  with the live map          8.3     4.8        7.2      7.0
key after a correction, ms   0.8     1.2        0.9      1.0
open a page, ms               11      15        159       53
open the audit, ms            17      59      2,027    1,909
  again                        2       8        361      250
```

An audit needs a prediction for every item, as an export does. The screen keeps them
until the model learns something, but *status* on an audited session makes them anew,
and so takes about as long as *export*.

Among the million regions, the live map itself is whole within 8 to 14 ms of a key (p95).
In a window of 200x50, in symbols, sixel or kitty, the picture takes 14 to 24 ms there,
and the live map follows within 0.2 to 0.3 s (*tests/bench/keys.py*, 60 answers).
A key just after a correction takes 4 ms with 250 classes.

*export --format mask* takes 0.7 s for dubai's 20 megapixels. For 38 megapixels in a
million regions, the GeoTIFF takes 1.6 s, and the mask with its overlay 1.8 to 2.3 s.
These include the prediction. The part *formats* times each reader and writer.

## products

CPU seconds for *new --patch 64* on a made-up product of full size, beside GDAL
decoding its bands once, from Python. *reading* is timed apart: it finds, hashes and
decodes the files, makes the previews, and stretches every patch. The *rest* of *new*
is the features, the graph and the session file. Each was run once, on a busy machine.

```
             MB  decoder  reading  ratio   new  rest, %  peak MB
sentinel-2  466     61.5     60.9    1.0  66.4        8     1627
sentinel-1 1724      2.8      3.8    1.3  13.6       72      896
landsat     609      3.2      4.7    1.5   7.8       39     1368
hls         184      1.0      1.3    1.4   2.4       45      568
planet      609      3.0      3.5    1.2   6.5       47     1275
naip        334      1.4      2.0    1.5   5.0       60      757
drone       475      2.4      3.0    1.2   8.6       66     1054
netcdf      130      1.1      1.4    1.2   2.4       42      576
envi        627      1.9      1.8    0.9   2.6       32     1006
```

Sentinel-2 is lossless JPEG 2000, Sentinel-1 and ENVI are not compressed, and the
others are deflated. Imagery that fits in 1.5 GiB and in a quarter of the memory is
decoded once. Larger imagery, here Sentinel-1, is read again for each pass.

## section-4.1, section-4.2

The first paper's two experiments, of 30 trials each. MSRC stands in for its
Outex scenes, which could not be had. The first takes 10 s.

```
fieldmark simulate usps/images.npy --truth usps/labels.npy \\
    --classes 1,2,3,4 --per-class 500 --initial 1 --budget 10 \\
    --trials 30 --methods paper-five
fieldmark simulate msrc --per-class 100 --initial 1 --budget 10 \\
    --trials 30 --methods default,paper-five
```

```
queries       usps 0     2     5    10  msrc 0     5    10
MinRisk+LLGC    88.5  97.7  98.2  98.3    39.3  44.1  44.4
MU+LLGC         88.5  89.8  92.3  94.0    39.3  41.0  42.0
RS+LLGC         88.5  90.3  95.0  95.9    39.3  40.9  44.8
MinRisk+GFHF    69.8  90.2  95.4  97.3    34.4  46.6  50.3
MCLU+SVM        71.9  73.1  82.8  90.8    40.3  45.2  50.1
the default                               81.0  91.4  92.8
```

On digits the paper's result holds. On terrain it does not: MinRisk+LLGC ends no
better than random, and behind GFHF and the SVM. Most of the default's lead there
comes from its features.

## propagation, figure-1

The learners alone, on the same random labels. usps has 120 items per class, on
*pixels*, and 10 trials. The other columns are two Gaussian clouds in the plane, as
in the second paper's figure 1, with 30 trials; for the unbalanced pair, 540 to 60,
the figure is the mean over the classes. Percent right after 100 queries:

```
                      usps  overlapping  unbalanced
lnp                   68.7         83.3        82.7
cd-lnp                68.7         83.3        82.8
llgc, Gaussian graph  68.2         83.5        76.8
gfhf                  88.3         81.2        89.2
mincut                54.1         82.2        88.8
the default learner   88.0         83.0        95.1
```

This goes against the second paper: our CD-LNP is no better than LNP, and both
are behind GFHF except on overlapping classes. The paper's own formula may do
better than the reconstruction.

## rivals

On the default's features, from no labels: percent right of the items still
unlabeled, as the mean of five seeds. Rows of one learner differ in the selector
alone, and rows of *margin* in the learner alone.

```
learner selector  aid 20   100  eurosat 20   100  kmnist 20   100
llgc    minrisk     48.3  71.7        85.5  93.0       79.2  96.6
llgc    random      32.5  60.0        73.0  88.8       53.9  88.2
llgc    margin      33.4  62.1        81.6  91.7       71.2  94.8
svm     margin      27.9  56.8        70.7  89.7       51.1  89.6
lnp     margin      29.5  52.6        71.2  87.7       65.2  91.9
cd-lnp  margin      30.0  50.9        74.9  86.8       65.2  89.8
gfhf    margin      20.2  55.7        55.5  85.4       56.2  92.2
gfhf    minrisk     42.6  69.7        85.9  92.5       78.4  96.4
mincut  random       6.7  15.0        15.9  53.0       28.5  77.8
```

On nine pools, at 20, 50, 100 and 300 labels, no other pair of a learner and a
selector is over 0.6 points ahead of the default. *minrisk* with *gfhf* is the
nearest, and is 3 points ahead on msrc at 10 labels; but each of its queries is a
pass over a dense matrix. In a pool of up to 2,048 items the default's trials are
all alike, and only *--seed* varies them: on msrc by about a point at 20 labels.

*minrisk-paper* brings a learner of its own, LLGC without the ridge, so it is
compared on the paper's graph, where all selectors have that learner. On msrc,
with *terrain* features, it has 78.7 and 94.7 at 20 and 100 labels, *margin* 75.3
and 96.1, and *random* 85.6 and 93.3.

# DATA

_DATA_ holds these, each as class folders unless files are named:

*aid*
	5,000 aerial pictures in 30 classes, reduced to 150 x 150: the odd-numbered
	half of AID (Xia et al., 2017).

*eurosat*
	13,500 Sentinel-2 patches of 64 x 64 in 10 classes, the odd-numbered half of
	EuroSAT (Helber, Bischke, Dengel and Borth, 2019).

*msrc*
	1,590 patches of 64 x 64 in 6 classes, cut from the masks of MSRC v2
	(Shotton, Winn, Rother and Criminisi, 2006).

*scenes/*_SET_*/images/*, *masks/*, *classes.json*
	Whole scenes with masks of class ids: dubai, 36 aerial scenes (Humans in the
	Loop and the Mohammed Bin Rashid Space Centre; labelled by Roia Foundation
	trainees); camvid, 71 frames from a car (Brostow, Fauqueur and Cipolla, 2009);
	ai4mars, 198 from a rover (Swan et al., 2021, and its volunteer labellers), or
	their 1,121 pure patches of 64 x 64; nc\_landsat, of 6 bands (the GRASS North
	Carolina sample, USGS); and indian\_pines, of 200 (Baumgardner, Biehl and
	Landgrebe, 2015).

	atlanta and las\_vegas are panchromatic SpaceNet scenes from the data of the
	Python package solaris 0.4.0 (CosmiQ Works): _sample\_geotiff.tif_ with the
	buildings of _geotiff\_labels.geojson_, and _road\_mask\_input.tif_ with the
	roads of _sample\_road\_raster\_mask.tif_. etat\_major is the French army map
	of the 1800s in museotoolbox 0.13.6 (Karasiak), with its 17 polygons of 5 classes.

*usps/images.npy*, *labels.npy*
	9,298 digits (Le Cun et al., 1990; Hull, 1994).

*mnist/images-idx3-ubyte*, *labels-idx1-ubyte*
	70,000 digits (LeCun, Cortes and Burges).

*glyphs/kmnist/images.npy*, *labels.npy*
	10,000 cursive characters (Center for Open Data in the Humanities).

*digits* comes with scikit-learn: 1,797 digits of 8 x 8 (Alpaydin, 1998).

# SEE ALSO

*fieldmark*(1), *fieldmark*(5)
