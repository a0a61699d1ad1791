/* Every measure is a ratio R = Y / X of two totals. They are estimated in strata, which are the
 * classes of the map as it is now: stratum k, of size N_k, adds N_k times the weighted mean of its
 * units. While the map is the one that the sample was drawn from, a stratum's weights are equal,
 * and these are the estimators and variances of Olofsson et al. (2014). Once it has changed, the
 * weights carry the old strata, and this is post-stratification.
 *
 * The variance is that of the residuals z = y - R x (Taylor linearization).
 *
 * R +- 1.96 standard errors covers too seldom: a stratum in which no error was seen has no
 * variance. So each end of the interval supposes one more unit, which speaks for that end, in the
 * stratum where it counts most. The end is the quantile of a beta distribution with the mean and
 * the variance that result. For a single stratum that is Clopper and Pearson's interval.
 *
 * An interval holds for a sample whose size was fixed beforehand. Someone who audits until its
 * lower end reaches a target succeeds far too often. So a proof is a sequential test: it compares
 * the likelihood of the sample at the allowed share of errors, x, with its mean over all lower
 * shares. If the true share is x or more, the ratio ever reaches 40 with a probability of at most
 * 1/40 (Ville's inequality). In terms of that beta distribution, the ratio is F(x) / (x f(x)). */
#include "assess/estimators.h"

#include <math.h>

typedef enum {
    OUTSIDE, /* x = 0 */
    MISS,    /* x = 1, y = 0 */
    HIT,     /* x = 1, y = 1 */
    OUTCOMES,
} Outcome;

typedef struct {
    size_t units;
    double size, heaviest;
    double weights[OUTCOMES], squares[OUTCOMES];
    bool allows[OUTCOMES];
} Stratum;

typedef struct {
    Stratum *strata;
    size_t count;
    double known[OUTCOMES], unsampled;
    bool finite; /* sampled items have left their strata, and are among the known */
} Strata;

typedef struct {
    double ratio, variance, denominator;
} Moments;

static double beta_density(double x, double a, double b)
{
    return exp(lgamma(a + b) - lgamma(a) - lgamma(b) + (a - 1) * log(x) + (b - 1) * log1p(-x));
}

/* The regularized incomplete beta function, by its continued fraction and Lentz's method. */
static double beta_probability(double x, double a, double b)
{
    const bool mirrored = x > (a + 1) / (a + b + 2);
    const double t = mirrored ? 1 - x : x, p = mirrored ? b : a, q = mirrored ? a : b;
    double fraction = 1, c = 1, d = 0;
    for (int i = 1; i < 5000 && fabs(c * d - 1) > 1e-10; i++) {
        const double m = floor(i / 2.0);
        const double term =
            (i % 2 ? -(p + m) * (p + q + m) : m * (q - m)) * t / (p + i - 1) / (p + i);
        d = 1 / (1 + term * d);
        c = 1 + term / c;
        fraction *= c * d;
    }
    const double tail = beta_density(x, a, b) * x * (1 - x) / p / fraction;
    return mirrored ? 1 - tail : tail;
}

/* Whether a share whose distribution is Beta(a, b) is shown to be under x. */
typedef bool Test(double x, double a, double b);

static bool fixed_size_test(double x, double a, double b)
{
    return beta_probability(x, a, b) >= 0.975;
}

static bool sequential_test(double x, double a, double b)
{
    return beta_probability(x, a, b) > 40 * x * beta_density(x, a, b);
}

bool fm_sample_proves(double errors, double right, double allowed)
{
    return allowed >= 1 || sequential_test(allowed, errors + 1, right + 1e-9);
}

static double upper_bound(Test *test, double a, double b)
{
    double low = 0, high = 1;
    for (int i = 0; i < 24; i++) {
        const double middle = (low + high) / 2;
        *(test(middle, a, b) ? &high : &low) = middle;
    }
    return (low + high) / 2;
}

static Outcome outcome_of(FmMeasure measure, size_t class, size_t mapped, size_t reference)
{
    if ((measure == FM_USERS_ACCURACY && mapped != class) ||
        (measure == FM_PRODUCERS_ACCURACY && reference != class))
        return OUTSIDE;
    return reference == (measure == FM_AREA_SHARE ? class : mapped) ? HIT : MISS;
}

static void add_unit(Stratum *stratum, Outcome outcome, double weight, size_t count)
{
    stratum->units += count;
    stratum->heaviest = fmax(stratum->heaviest, weight);
    stratum->weights[outcome] += weight * (double)count;
    stratum->squares[outcome] += weight * weight * (double)count;
}

static double total_weight(const Stratum *stratum)
{
    return stratum->weights[OUTSIDE] + stratum->weights[MISS] + stratum->weights[HIT];
}

static double residual(Outcome outcome, double ratio)
{
    return outcome == OUTSIDE ? 0 : (outcome == HIT) - ratio;
}

static double mean_residual(const Stratum *stratum, double ratio)
{
    return (stratum->weights[HIT] * (1 - ratio) - stratum->weights[MISS] * ratio) /
           total_weight(stratum);
}

static Moments moments_of(const Strata *strata)
{
    const Stratum *end = strata->strata + strata->count;
    double hits = strata->known[HIT], misses = strata->known[MISS];
    for (const Stratum *s = strata->strata; s < end; s++) {
        hits += s->units ? s->size * s->weights[HIT] / total_weight(s) : 0;
        misses += s->units ? s->size * s->weights[MISS] / total_weight(s) : 0;
    }
    Moments moments = {hits / (hits + misses), 0, hits + misses};
    for (const Stratum *s = strata->strata; s < end; s++) {
        if (!s->units)
            continue;
        /* A lone unit is compared with the whole sample. The last factor is there because the
         * stratum is what is left once its sampled items are taken out. */
        const double n = (double)s->units;
        const double mean = n > 1 ? mean_residual(s, moments.ratio) : 0;
        const double scale = pow(s->size / total_weight(s) / moments.denominator, 2) * n /
                             fmax(n - 1, 1) * (strata->finite ? 1 + n / s->size : 1);
        for (Outcome o = OUTSIDE; o < OUTCOMES; o++)
            moments.variance += scale * s->squares[o] * pow(residual(o, moments.ratio) - mean, 2);
    }
    return moments;
}

/* The interval's upper end for HIT, its lower for MISS. What has no sample goes that way too. */
static double interval_end(const Strata *strata, double ratio, Outcome outcome, Test *test)
{
    Stratum spare = {0}, *chosen = &spare;
    double unsampled = strata->unsampled, most = 0;
    for (Stratum *s = strata->strata; s < strata->strata + strata->count; s++) {
        if (!s->allows[outcome] || !s->units) {
            unsampled += s->allows[outcome] ? s->size : 0;
            continue;
        }
        const double effect = s->size * s->heaviest / (total_weight(s) + s->heaviest) *
                              fabs(residual(outcome, ratio) - mean_residual(s, ratio));
        if (effect > most) {
            most = effect;
            chosen = s;
        }
    }
    const Stratum before = *chosen;
    add_unit(chosen, outcome, chosen->heaviest, 1);
    const Moments m = moments_of(strata);
    *chosen = before;

    double end = m.ratio;
    if (m.variance > 1e-14 && end > 0 && end < 1) {
        const double size = fmin(end * (1 - end) / m.variance + 1, 1e6);
        end = outcome == HIT ? upper_bound(test, end * size, (1 - end) * size)
                             : 1 - upper_bound(test, (1 - end) * size, end * size);
    }
    return (end * m.denominator + (outcome == HIT) * unsampled) / (m.denominator + unsampled);
}

static Strata stratify(const FmReferenceSample *sample, FmMeasure measure, size_t class)
{
    Stratum *all = g_new0(Stratum, sample->classes + 1);
    Strata strata = {all, sample->classes + 1, {0}, sample->unsampled, sample->has_become_known};
    for (size_t k = 0; k <= sample->classes; k++) {
        Stratum *stratum = &all[sample->mapped ? k : 0];
        stratum->size = sample->mapped ? sample->mapped[k] : 1;
        const size_t references[] = {class, k < sample->classes ? k : class, SIZE_MAX};
        for (size_t i = 0; i < G_N_ELEMENTS(references); i++)
            stratum->allows[outcome_of(measure, class, k, references[i])] = true;
        if (sample->known && k < sample->classes)
            strata.known[outcome_of(measure, class, k, k)] += sample->known[k];
    }
    for (const FmReferenceUnit *u = sample->units; u < sample->units + sample->count; u++) {
        Stratum *stratum = &all[sample->mapped ? u->mapped : 0];
        if (u->weight > 0 && stratum->size > 0)
            add_unit(stratum,
                     u->reference == sample->classes
                         ? OUTSIDE
                         : outcome_of(measure, class, u->mapped, u->reference),
                     u->weight, u->count);
    }
    return strata;
}

FmEstimate fm_estimate(const FmReferenceSample *sample, FmMeasure measure, size_t class)
{
    const Strata strata = stratify(sample, measure, class);
    g_autofree Stratum *all = strata.strata;
    const Moments m = moments_of(&strata);
    if (sample->is_census || !(m.denominator > 0))
        return (FmEstimate){m.ratio, NAN, NAN, NAN, NAN};

    double whole = m.denominator;
    for (size_t k = 0; measure == FM_AREA_SHARE && k < strata.count; k++)
        whole += all[k].units ? 0 : all[k].size;
    const double part = m.denominator / whole, value = m.ratio * part;
    const bool lacks_units =
        measure != FM_OVERALL_ACCURACY && all[class].size > 0 && !all[class].units;
    return (FmEstimate){lacks_units ? NAN : value, sqrt(m.variance) * part,
                        fmin(interval_end(&strata, m.ratio, MISS, fixed_size_test), value),
                        fmax(interval_end(&strata, m.ratio, HIT, fixed_size_test), value),
                        measure == FM_OVERALL_ACCURACY
                            ? fmin(interval_end(&strata, m.ratio, MISS, sequential_test), value)
                            : NAN};
}
