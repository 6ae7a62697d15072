// A zeroed local array that a loop of constant length then fills keeps what it was filled with.
kernel void probe(PROBE_PARAMETERS)
{
    uint table[64] = {};
    for (uint i = 0u; i < 64u; i++)
        table[i] = i * 3u + index;
    uint place = (index + inputs.zero) % 64u;
    check(table[place] == place * 3u + index);
}
