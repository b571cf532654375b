// What the host passes to the kernels. The structs with a counterpart in Rust have their sizes asserted.

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;

#define INLINE static __device__ __forceinline__

// A decision. Sequence 0 is the empty one, and entry `e` ends sequence `e + 1`.
struct Decision {
    u8 parent, first, actions;
};

enum Row : u8 { SHOWDOWN, UNBLOCKED, LATER };

// A multiple of a row is part of a sequence's value. `index` is one of the ranges swept, or for LATER a closing call.
struct Term {
    u8 sequence;
    Row row;
    u8 index;
};

// One round from one player's side, as in the CPU's `RoundProgram`.
struct RoundProgram {
    int decisions, entries, calls, ranges, terms;
    // The ranges that fit in shared memory together.
    int group;
    int threads;
    // The most that the player has on one board.
    int hands;
    Decision decision[MOST_DECISIONS];
    // The player's sequence at each closing call.
    u8 exit[MOST_CALLS];
    // The opponent's sequence in each range.
    u8 range[MOST_RANGES];
    Term term[MOST_TERMS];
};

struct alignas(8) Node {
    u64 at[2];
    u32 lists[2];
    u16 hands[2];
    u16 pieces[2];
    float weight;
    u32 line, reach_row, sums_row;
    int cards;
    u32 unused;
};

struct alignas(8) OwnHand {
    u16 parent, same_hand;
    u16 pieces[2];
    u16 cards[2][3];
    float size;
};

struct alignas(16) OpponentHand {
    u16 parent, size;
    u16 cells[2];
    float shares[2];
};

struct alignas(4) Run {
    u16 start, length;
};

struct Discounting {
    float positive, negative, keep;
    int dither;
    u32 flush;
};

struct Rows {
    float *reach[2];
    u8 *live;
    double *sums;
    u64 sums_a_goal;
    u32 width[2];
};

struct Arguments {
    const Node *nodes;
    const u8 *lists;
    const float *factors;
    void *tables[2][3];
    Rows entering, leaving;
    Discounting discounting;
    u32 goals, best_goals, unused;
};

// One player's hands on a node's board.
struct Lists {
    int hands, pieces;
    const OpponentHand *opponent_hands;
    const OwnHand *own_hands;
    // The pieces, and then the runs of the cards.
    const Run *runs;
};

INLINE Lists lists_of(const Arguments &args, const Node &node, int player) {
    const int hands = node.hands[player];
    const OpponentHand *opponent_hands = (const OpponentHand *)(args.lists + alignof(OpponentHand) * (u64)node.lists[player]);
    const OwnHand *own_hands = (const OwnHand *)(opponent_hands + hands);
    return {hands, node.pieces[player], opponent_hands, own_hands, (const Run *)(own_hands + hands)};
}
