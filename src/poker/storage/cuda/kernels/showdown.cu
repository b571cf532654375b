// Showdowns and folds as running totals in shared memory. The host's `lists` lays out the cells, and
// each cell holds a number for every range of a group. Every sum has the order of the CPU's sweep.

// The size of each of the opponent's classes, and then the cells.
extern __shared__ float shared[];

template <class S> INLINE float *cell(int index) { return shared + S::Opponent::HANDS + index * S::GROUP; }

// Loops over the ranges of `group`, by their place in a cell.
#define EACH_RANGE(place, group) \
    UNROLLED for (int place = 0; place < S::GROUP; place++) if (group * S::GROUP + place < S::RANGES)

// Writes each of the opponent's hands to its own cell and to the runs of its cards.
template <class S, class Format>
INLINE void write_reach(const Arguments &args, const Node &node, int table, int group) {
    typedef typename S::Opponent Opponent;
    const Lists lists = lists_of(args, node, Opponent::PLAYER);
    ROLLED for (int hand = threadIdx.x; hand < lists.hands; hand += S::THREADS) {
        const OpponentHand theirs = lists.opponent_hands[hand];
        float reach[Opponent::SEQUENCES];
        find_reach<Opponent, Format>(args, node, table, hand, theirs.parent, reach);
        shared[hand] = (float)theirs.size;
        EACH_RANGE(place, group) {
            const float weight = reach[S::program().range[group * S::GROUP + place]];
            cell<S>(1 + lists.pieces + hand)[place] = weight;
            cell<S>(theirs.cells[0])[place] = weight * theirs.shares[0];
            if (PRIVATE_CARDS == 2) cell<S>(theirs.cells[1])[place] = weight * theirs.shares[1];
        }
    }
}

// Turns one range of a card's run into its running totals, which start from 0.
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

// A thread takes one range of one run: short serial sums need less work than a parallel scan.
template <class S> INLINE void total_runs(const Arguments &args, const Node &node, int group) {
    const Lists lists = lists_of(args, node, 1 - S::PLAYER);
    const int left = S::RANGES - group * S::GROUP;
    const int ranges = left < S::GROUP ? left : S::GROUP;
    ROLLED for (int task = threadIdx.x; task < lists.pieces * ranges; task += S::THREADS) {
        const int piece = task / ranges, place = task % ranges;
        cell<S>(1 + piece)[place] = sum_piece<S>(lists, lists.runs[piece], place);
    }
    __syncthreads();
    // The long sum over the pieces has its warps to itself, while the others total the cards.
    const int first_card = (ranges + WARP - 1) / WARP * WARP;
    ROLLED for (int task = threadIdx.x; task < first_card + node.cards * ranges; task += S::THREADS) {
        const int run = lists.pieces + (task - first_card) / ranges;
        if (task < ranges) total_pieces<S>(lists, task);
        if (task >= first_card) total_card<S>(lists.runs[run], (task - first_card) % ranges);
    }
}

// What one hand meets in each range.
template <class S> struct Showdowns {
    // The weight that it beats, less the weight that beats it.
    float values[S::GROUPS * S::GROUP];
    // The weight of all the hands that share no card with it.
    float unblocked[S::GROUPS * S::GROUP];
};

template <class S> INLINE void read_showdowns(const Node &node, const OwnHand &own, int group, Showdowns<S> &showdowns) {
    const int pieces[3] = {own.pieces[0], own.pieces[1], node.pieces[1 - S::PLAYER]};
    EACH_RANGE(place, group) {
        float apart[3];
        _Pragma("unroll") for (int end = 0; end < 3; end++) {
            float blocked = cell<S>(own.cards[0][end])[place];
            if (PRIVATE_CARDS == 2) blocked += cell<S>(own.cards[1][end])[place];
            apart[end] = cell<S>(pieces[end])[place] - blocked;
        }
        showdowns.values[group * S::GROUP + place] = (apart[0] + apart[1]) - apart[2];
        // The same hand was removed once for each card.
        showdowns.unblocked[group * S::GROUP + place] = apart[2] + cell<S>(own.same_hand)[place];
    }
}
