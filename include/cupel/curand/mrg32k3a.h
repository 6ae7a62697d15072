/* L'Ecuyer's MRG32k3a: the difference of two recurrences of order 3. Subsequences are 2^76 apart,
 * and sequences 2^127. */
#ifndef CUPEL_CURAND_MRG32K3A_H
#define CUPEL_CURAND_MRG32K3A_H

typedef struct curandStateMRG32k3a {
    unsigned int s1[3], s2[3];
    int boxmuller_flag, boxmuller_flag_double;
    float boxmuller_extra;
    double boxmuller_extra_double;
} curandStateMRG32k3a_t;

namespace __cupel
{
/* Three successive terms, or a polynomial from its constant term up. */
struct Triple {
    unsigned a, b, c;
};

/* The next term is on_b * b + on_c * c - against_a * a, modulo 2^32 - shortfall. To skip n terms is
 * to apply x^n, reduced by the characteristic polynomial. */
template <unsigned shortfall, unsigned against_a, unsigned on_b, unsigned on_c> struct Recurrence {
    static const unsigned modulus = 0 - shortfall;

    static __CUPEL_RANDOM unsigned long long fold(unsigned long long x)
    {
        return (x >> 32) * shortfall + unsigned(x);
    }
    static __CUPEL_RANDOM unsigned reduce(unsigned long long x)
    {
        x = fold(fold(x));
        return unsigned(x < modulus ? x : x - modulus);
    }
    static __CUPEL_RANDOM unsigned long long product(unsigned x, unsigned y)
    {
        return static_cast<unsigned long long>(x) * y;
    }
    static __CUPEL_RANDOM unsigned dot(Triple p, Triple q)
    {
        return reduce(fold(product(p.a, q.a)) + fold(product(p.b, q.b)) + fold(product(p.c, q.c)));
    }

    static __CUPEL_RANDOM Triple step(Triple s)
    {
        return {
            s.b, s.c,
            reduce(product(against_a, modulus - s.a) + product(on_b, s.b) + product(on_c, s.c))};
    }
    static __CUPEL_RANDOM Triple times_x(Triple p)
    {
        return {reduce(product(against_a, modulus - p.c)), reduce(p.a + product(on_b, p.c)),
                reduce(p.b + product(on_c, p.c))};
    }
    static __CUPEL_RANDOM Triple square(Triple p)
    {
        Triple q = times_x(p), r = times_x(q);
        return {dot(p, {p.a, q.a, r.a}), dot(p, {p.b, q.b, r.b}), dot(p, {p.c, q.c, r.c})};
    }

    static __CUPEL_RANDOM void skip(unsigned (&terms)[3], Triple jump, unsigned long long count)
    {
        Triple s = {terms[0], terms[1], terms[2]};
        for (; count; count >>= 1, jump = square(jump))
            if (count & 1)
                s = {dot(jump, s), dot(jump, step(s)), dot(jump, step(step(s)))};
        terms[0] = s.a, terms[1] = s.b, terms[2] = s.c;
    }
    static __CUPEL_RANDOM unsigned next(unsigned (&terms)[3])
    {
        Triple s = step({terms[0], terms[1], terms[2]});
        terms[0] = s.a, terms[1] = s.b, terms[2] = s.c;
        return s.c;
    }
};
typedef Recurrence<209, 810728, 1403580, 0> FirstRecurrence;
typedef Recurrence<22853, 1370589, 0, 527612> SecondRecurrence;
} // namespace __cupel

/* A whole number from 1 to the first modulus. */
__CUPEL_RANDOM double curand_MRG32k3a(curandStateMRG32k3a_t *state)
{
    unsigned first = __cupel::FirstRecurrence::next(state->s1),
             second = __cupel::SecondRecurrence::next(state->s2);
    return first - second + (first > second ? 0 : __cupel::FirstRecurrence::modulus);
}

__CUPEL_RANDOM unsigned int curand(curandStateMRG32k3a_t *state)
{
    return unsigned(curand_MRG32k3a(state) * 1.000000048662);
}

__CUPEL_RANDOM void skipahead(unsigned long long count, curandStateMRG32k3a_t *state)
{
    __cupel::FirstRecurrence::skip(state->s1, {0, 1, 0}, count);
    __cupel::SecondRecurrence::skip(state->s2, {0, 1, 0}, count);
}

__CUPEL_RANDOM void skipahead_subsequence(unsigned long long count, curandStateMRG32k3a_t *state)
{
    __cupel::FirstRecurrence::skip(state->s1, {82758667, 1871391091, 4127413238}, count);
    __cupel::SecondRecurrence::skip(state->s2, {1511326704, 3759209742, 1610795712}, count);
}

__CUPEL_RANDOM void skipahead_sequence(unsigned long long count, curandStateMRG32k3a_t *state)
{
    __cupel::FirstRecurrence::skip(state->s1, {2427906178, 3580155704, 949770784}, count);
    __cupel::SecondRecurrence::skip(state->s2, {1464411153, 277697599, 1610723613}, count);
}

__CUPEL_RANDOM void curand_init(unsigned long long seed, unsigned long long subsequence,
                                unsigned long long offset, curandStateMRG32k3a_t *state)
{
    unsigned long long low = 12345ULL * (seed ? unsigned(seed) ^ 0x55555555 : 1);
    unsigned long long high = 12345ULL * (seed ? unsigned(seed >> 32) ^ 0xaaaaaaaa : 1);
    curandStateMRG32k3a_t seeded = {};
    for (int i = 0; i < 3; i++) {
        seeded.s1[i] = __cupel::FirstRecurrence::reduce(i == 1 ? high : low);
        seeded.s2[i] = __cupel::SecondRecurrence::reduce(i == 1 ? low : high);
    }
    skipahead_subsequence(subsequence, &seeded);
    skipahead(offset, &seeded);
    *state = seeded;
}

#endif
