/* Consecutive launches that have been proved fit to run as one. */
#ifndef CUPEL_RUNTIME_FUSION_CHAIN_H
#define CUPEL_RUNTIME_FUSION_CHAIN_H

#include "runtime/fusion/proof.h"

enum { MOST_LINKS = 8 };

typedef struct {
    Launch launch; /* with a copy of its parameters */
    Reach reach;   /* once it has been needed */
} Link;

/* A zeroed chain is empty. */
typedef struct {
    Arena arena;
    size_t count;
    Link links[MOST_LINKS];
} Chain;

/* An empty chain takes any launch. Says why it does not, under CUPEL_EXPLAIN. Blocks. */
cudaError_t chain_add(Chain *chain, const Launch *launch, bool *added);
/* Whether the host could see none of the chain's work without a call. Blocks. */
cudaError_t chain_is_hidden(Chain *chain, bool *hidden);
/* The one launch that does all of the chain's, whose parameters last as long as the chain. */
cudaError_t chain_fuse(Chain *chain, Launch *fused);
void chain_clear(Chain *chain);

#endif
