// Moves a dense operand into shared memory, a step of the depth at a time, through registers.
#ifndef CUPEL_LIBS_CUBLAS_KERNELS_PANEL_CUH
#define CUPEL_LIBS_CUBLAS_KERNELS_PANEL_CUH

#include "libs/cublas/kernels/operation.cuh"

// Width rows of A or columns of B, by Depth. A line runs along the depth or else along the width.
// Its padding spreads the lines over the banks.
template <class Element, int Width, int Depth, bool DepthLines> struct alignas(16) Panel {
    static constexpr int Chunk = 16 / sizeof(Element);
    static constexpr int Lines = DepthLines ? Width : Depth, Length = DepthLines ? Depth : Width;
    static constexpr int Stride = Length + Chunk;
    Element at[Lines][Stride];
};

// How an operand lies in memory: in runs along the depth or else along the width. If it is
// `Chunked`, all of it is whole, aligned chunks of 16 bytes, and whole steps of the depth.
template <bool AlongDepth, bool InChunks> struct Layout {
    static constexpr bool DepthRuns = AlongDepth, Chunked = InChunks;
};

template <class Target, class Source> class PanelLoader;

// Each thread carries a few chunks, which are runs of elements in the operand. If runs lie along
// the panel's lines, a chunk is stored whole. If not, it is spread over several lines.
template <class Element, int Width, int Depth, bool DepthLines, class Source>
class PanelLoader<Panel<Element, Width, Depth, DepthLines>, Source>
{
    using Target = Panel<Element, Width, Depth, DepthLines>;
    static constexpr int Chunk = Target::Chunk, Length = Target::Length;
    static constexpr int Count = Width * Depth / Chunk / Threads;
    static constexpr bool Along = Source::DepthRuns == DepthLines;
    static_assert(Count > 0 && Threads % (2 * Length) == 0);
    // How far apart a thread's chunks are, in lines.
    static constexpr int LineStep = Threads * Chunk / Length;

  public:
    // `origin` is the operand's element at the start of the width and of the depth. Runs lie `step`
    // elements apart.
    DEVICE PanelLoader(const Element *origin, int64_t step, int64_t width, bool conjugates)
        : advance(Depth * (Source::DepthRuns ? 1 : step)), width(least<int64_t>(width, Width)),
          conjugates(conjugates)
    {
        UNROLLED_FOR (i, Count) {
            // What lies beyond the width reaches no result, so any element will do for it.
            int across = across_of(i) < this->width ? across_of(i) : 0;
            sources[i] = origin + (Source::DepthRuns ? across * step + deep_of(i)
                                                     : deep_of(i) * step + across);
        }
    }

    // Loads the next step, of which `depth` exists. What lies beyond the depth is zero.
    DEVICE void fetch(int depth)
    {
        UNROLLED_FOR (i, Count) {
            if constexpr (Source::Chunked) {
                chunks[i] = *reinterpret_cast<const uint4 *>(sources[i]);
            } else {
                int count = Source::DepthRuns    ? depth - deep_of(i)
                            : deep_of(i) < depth ? width - across_of(i)
                                                 : 0;
                Element elements[Chunk];
                UNROLLED_FOR (j, Chunk)
                    elements[j] = int(j) < count ? sources[i][j] : Element{};
                __builtin_memcpy(&chunks[i], elements, sizeof elements);
            }
            sources[i] += advance;
        }
    }

    DEVICE void deposit(Target &panel)
    {
        UNROLLED_FOR (i, Count) {
            if constexpr (is_complex<Element>)
                chunks[i].y ^= unsigned(conjugates) << 31, chunks[i].w ^= unsigned(conjugates)
                                                                          << 31;
            if constexpr (Along) {
                *reinterpret_cast<uint4 *>(&panel.at[line(i)][place()]) = chunks[i];
            } else {
                Element elements[Chunk];
                __builtin_memcpy(elements, &chunks[i], sizeof elements);
                UNROLLED_FOR (j, Chunk)
                    panel.at[line(i) + j][place()] = elements[j];
            }
        }
    }

  private:
    const Element *sources[Count];
    int64_t advance;
    int width;
    bool conjugates;
    uint4 chunks[Count];

    static DEVICE unsigned thread() { return threadIdx.y * WarpSize + threadIdx.x; }
    // Two lanes share each run that crosses the lines, to fill a sector of 32 bytes.
    static DEVICE int line(int i)
    {
        return i * LineStep + (Along ? thread() / (Length / Chunk)
                                     : (thread() / (2 * Length) * 2 + thread() % 2) * Chunk);
    }
    static DEVICE int place()
    {
        return Along ? thread() % (Length / Chunk) * Chunk : thread() / 2 % Length;
    }
    static DEVICE int across_of(int i) { return DepthLines ? line(i) : place(); }
    static DEVICE int deep_of(int i) { return DepthLines ? place() : line(i); }
};

#endif
