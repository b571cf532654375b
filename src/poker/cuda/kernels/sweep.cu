// Showdowns and folds as running totals in shared memory. The host's `lists` lays out the cells, and
// each cell holds a number for every channel of a group. Every sum has the order of the CPU's sweep.

// The size of each of the opponent's classes, and then the cells.
extern __shared__ float shared[];

template <class S> INLINE float *cell(int index) { return shared + S::Opponent::HANDS + index * S::GROUP; }

// Loops over the channels of `group`, by their place in a cell.
#define EACH_CHANNEL(place, group) \
    UNROLLED for (int place = 0; place < S::GROUP; place++) if (group * S::GROUP + place < S::CHANNELS)

// Writes each of the opponent's hands to its own cell and to the runs of its cards.
template <class S, class Format>
INLINE void give(const Arguments &args, const Node &node, int table, int group) {
    typedef typename S::Opponent Opponent;
    const Lists lists = lists_of(args, node, Opponent::PLAYER);
    ROLLED for (int hand = threadIdx.x; hand < lists.hands; hand += S::THREADS) {
        const Giver giver = lists.givers[hand];
        float reach[Opponent::SLOTS];
        spread<Opponent, Format>(args, node, table, hand, giver.parent, reach);
        shared[hand] = (float)giver.size;
        EACH_CHANNEL(place, group) {
            const float weight = reach[S::plan().channel[group * S::GROUP + place]];
            cell<S>(1 + lists.pieces + hand)[place] = weight;
            cell<S>(giver.cells[0])[place] = weight * giver.shares[0];
            if (PRIVATE_CARDS == 2) cell<S>(giver.cells[1])[place] = weight * giver.shares[1];
        }
    }
}

// Turns one channel of a card's run into its running totals, which start from 0.
template <class S> INLINE void total_card(Run run, int place) {
    float *number = cell<S>(run.start) + place;
    float total = *number = 0.0f;
    _Pragma("unroll 8") for (int item = 1; item <= run.length; item++) {
        number[item * S::GROUP] = total += number[item * S::GROUP];
    }
}

template <class S> INLINE float sum_piece(const Lists &lists, Run piece, int place) {
    const float *weights = cell<S>(1 + lists.pieces) + place;
    float sum = 0.0f;
    _Pragma("unroll 4") for (int hand = piece.start; hand < piece.start + piece.length; hand++) {
        sum += weights[hand * S::GROUP] * shared[hand];
    }
    return sum;
}

// Turns the pieces' sums into running totals, carrying the rounding error along.
template <class S> INLINE void total_pieces(const Lists &lists, int place) {
    float *number = cell<S>(0) + place;
    float total = *number = 0.0f, lost = 0.0f;
    _Pragma("unroll 8") for (int piece = 1; piece <= lists.pieces; piece++) {
        const float sum = number[piece * S::GROUP] + lost, grown = total + sum;
        lost = sum - (grown - total);
        number[piece * S::GROUP] = total = grown;
    }
}

// A thread takes one channel of one run: short serial sums need less work than a parallel scan.
template <class S> INLINE void total_runs(const Arguments &args, const Node &node, int group) {
    const Lists lists = lists_of(args, node, 1 - S::PLAYER);
    const int left = S::CHANNELS - group * S::GROUP;
    const int channels = left < S::GROUP ? left : S::GROUP;
    ROLLED for (int task = threadIdx.x; task < lists.pieces * channels; task += S::THREADS) {
        const int piece = task / channels, place = task % channels;
        cell<S>(1 + piece)[place] = sum_piece<S>(lists, lists.runs[piece], place);
    }
    __syncthreads();
    // The long sum over the pieces has its warps to itself, while the others take the cards.
    const int first_card = (channels + WARP - 1) / WARP * WARP;
    ROLLED for (int task = threadIdx.x; task < first_card + node.cards * channels; task += S::THREADS) {
        const int run = lists.pieces + (task - first_card) / channels;
        if (task < channels) total_pieces<S>(lists, task);
        if (task >= first_card) total_card<S>(lists.runs[run], (task - first_card) % channels);
    }
}

// What one hand meets in each channel.
template <class S> struct Met {
    // The weight that it beats, less the weight that beats it.
    float edges[S::GROUPS * S::GROUP];
    // The weight of all the hands that share no card with it.
    float masses[S::GROUPS * S::GROUP];
};

template <class S> INLINE void take(const Node &node, const Taker &taker, int group, Met<S> &met) {
    const int pieces[3] = {taker.pieces[0], taker.pieces[1], node.pieces[1 - S::PLAYER]};
    EACH_CHANNEL(place, group) {
        float apart[3];
        _Pragma("unroll") for (int end = 0; end < 3; end++) {
            float blocked = cell<S>(taker.cards[0][end])[place];
            if (PRIVATE_CARDS == 2) blocked += cell<S>(taker.cards[1][end])[place];
            apart[end] = cell<S>(pieces[end])[place] - blocked;
        }
        met.edges[group * S::GROUP + place] = (apart[0] + apart[1]) - apart[2];
        // The same hand was removed once for each card.
        met.masses[group * S::GROUP + place] = apart[2] + cell<S>(taker.twin)[place];
    }
}
