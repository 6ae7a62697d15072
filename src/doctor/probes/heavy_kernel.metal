// A kernel that keeps many values alive can still have 1,024 threads.
#define EIGHT(DO, n) DO(n##0) DO(n##1) DO(n##2) DO(n##3) DO(n##4) DO(n##5) DO(n##6) DO(n##7)
#define ALL(DO)                                                                             \
    EIGHT(DO, 10) EIGHT(DO, 11) EIGHT(DO, 12) EIGHT(DO, 13) EIGHT(DO, 14) EIGHT(DO, 15)     \
    EIGHT(DO, 16) EIGHT(DO, 17) EIGHT(DO, 18) EIGHT(DO, 19) EIGHT(DO, 20) EIGHT(DO, 21)
#define LOAD(n) uint value##n = zeros[n] + n;
#define COMPARE(n) same = same && value##n == n + zeros[0];

kernel void probe(PROBE_PARAMETERS)
{
    device any_uint *zeros = (device any_uint *)inputs.scratch + index;
    ALL(LOAD)
    barrier();
    zeros[0] = inputs.zero;
    barrier();
    bool same = true;
    ALL(COMPARE)
    check(same);
}
