// What the host passes to the kernels. The structs with a twin in Rust have their sizes asserted.

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;

#define INLINE static __device__ __forceinline__

// A decision. Slot 0 is the player's empty sequence of actions, and entry `e` is slot `e + 1`.
struct Choice {
    u8 parent, first, actions;
};

enum Row : u8 { EDGE, MASS, LATER };

// A multiple of a row is part of a slot's value. `index` is a channel, or for LATER a closing call.
struct Term {
    u8 slot;
    Row row;
    u8 index;
};

// One round from one player's side, as in the CPU's `Plan`.
struct Plan {
    int choices, entries, calls, channels, terms;
    // The channels that fit in shared memory together.
    int group;
    int threads;
    // The most that the player has on one board.
    int hands;
    Choice choice[MOST_CHOICES];
    // The player's slot at each closing call.
    u8 exit[MOST_CALLS];
    // The opponent's slot in each channel.
    u8 channel[MOST_CHANNELS];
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

struct alignas(8) Taker {
    u16 parent, twin;
    u16 pieces[2];
    u16 cards[2][3];
    float size;
};

struct alignas(16) Giver {
    u16 parent, size;
    u16 cells[2];
    float shares[2];
};

struct alignas(4) Run {
    u16 start, length;
};

struct Step {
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
    Step step;
    u32 goals, best_goals, unused;
};

// One player's hands on a node's board.
struct Lists {
    int hands, pieces;
    const Giver *givers;
    const Taker *takers;
    // The pieces, and then the runs of the cards.
    const Run *runs;
};

INLINE Lists lists_of(const Arguments &args, const Node &node, int player) {
    const int hands = node.hands[player];
    const Giver *givers = (const Giver *)(args.lists + alignof(Giver) * (u64)node.lists[player]);
    const Taker *takers = (const Taker *)(givers + hands);
    return {hands, node.pieces[player], givers, takers, (const Run *)(takers + hands)};
}
