// A betting round on one line of one board, which is a *node*. Each block takes one node.

// One of the player's hands at a node.
template <class S> struct Hand {
    int index;
    const Taker &taker;
    const Met<S> &met;
    // Whether the opponent ever reaches the node. If not, nothing is won or lost, and `met` is unset.
    bool is_live;
};

// Sets what each slot is worth before the player's later decisions.
template <class S> INLINE void pay(const Arguments &args, const Node &node, Hand<S> hand, int goal, float *values) {
    // Adding to -0 changes no number, not even the sign of a zero.
    UNROLLED for (int slot = 0; slot < S::SLOTS; slot++) values[slot] = hand.is_live ? -0.0f : 0.0f;
    if (!hand.is_live) return;
    const float *factors = args.factors + (u64)node.line * S::TERMS;
    const u64 width = args.leaving.width[S::PLAYER];
    const u64 later = goal * args.leaving.sums_a_goal + (u64)blockIdx.x * S::CALLS * width + hand.index;
    UNROLLED for (int index = 0; index < S::TERMS; index++) {
        const Term term = S::plan().term[index];
        float row = 0.0f;
        if (term.row == LATER) row = (float)args.leaving.sums[later + term.index * width] / hand.taker.size;
        if (term.row == EDGE) row = hand.met.edges[term.index];
        if (term.row == MASS && S::CHANNELS > 0) row = hand.met.masses[term.index];
        values[term.slot] += row * factors[index];
    }
}

// Terms are multiples of 2^-47 and sums stay below 64, so additions are exact in any order.
template <class S> INLINE void hand_up(const Arguments &args, const Node &node, Hand<S> hand, int goal, float value) {
    const float offset = 1.0f / (float)(1 << 23);
    const float term = (node.weight * hand.taker.size * value + offset) - offset;
    const u64 row = goal * args.entering.sums_a_goal + (u64)node.sums_row * args.entering.width[S::PLAYER];
    if (hand.is_live) atomicAdd(args.entering.sums + row + hand.taker.parent, (double)term);
}

// A pass that updates the player's tables.
struct Learning {
    typedef Regret Played;
    static constexpr int TABLE = PLAYED;
    static constexpr bool LEARNS = true;

    template <class S> INLINE void decide(const Arguments &args, const Node &node, Hand<S> hand) {
        const Column<S, Regret> regret_column(args, node, REGRETS, hand.index);
        const Column<S, Regret> played_column(args, node, PLAYED, hand.index);
        const Column<S, Average> average_column(args, node, AVERAGE, hand.index);
        float regrets[S::SLOTS], average[S::SLOTS], shares[S::SLOTS], values[S::SLOTS];
        regret_column.load(regrets);
        played_column.load(shares);
        average_column.load(average);
        const float reach = entering<S>(args, node, hand.taker.parent);
        pay<S>(args, node, hand, 0, values);
        match<S>(shares);
        accumulate<S>(average_column, average, shares, reach, args.step);
        learn<S>(regret_column, played_column, regrets, shares, values, args.step);
        hand_up<S>(args, node, hand, 0, values[0]);
    }
};

// A pass that finds values against the opponent's average.
struct Scoring {
    typedef Average Played;
    static constexpr int TABLE = AVERAGE;
    static constexpr bool LEARNS = false;

    template <class S> INLINE void decide(const Arguments &args, const Node &node, Hand<S> hand) {
        ROLLED for (u32 goal = 0; goal < args.goals; goal++) {
            const bool is_best = args.best_goals >> goal & 1;
            float values[S::SLOTS], shares[S::SLOTS] = {};
            pay<S>(args, node, hand, goal, values);
            if (!is_best) {
                Column<S, Average>(args, node, AVERAGE, hand.index).load(shares);
                UNROLLED for (int slot = 1; slot < S::SLOTS; slot++) PIN(shares[slot]);
                match<S>(shares);
            }
            UNROLLED for (int index = S::CHOICES - 1; index >= 0; index--) {
                const Choice choice = S::plan().choice[index];
                values[choice.parent] += is_best ? largest(choice, values) : dot(choice, shares, values);
            }
            hand_up<S>(args, node, hand, goal, values[0]);
        }
    }
};

// Writes one player's reach at each closing call. The opponent's also marks the lines that are live.
template <class S, class Pass> INLINE void leave(const Arguments &args, const Node &node, bool is_opponent) {
    const Lists lists = lists_of(args, node, S::PLAYER);
    const u64 width = args.leaving.width[S::PLAYER], first = (u64)blockIdx.x * S::CALLS;
    ROLLED for (int hand = threadIdx.x; hand < lists.hands; hand += blockDim.x) {
        float reach[S::SLOTS];
        spread<S, typename Pass::Played>(args, node, Pass::TABLE, hand, lists.givers[hand].parent, reach);
        UNROLLED for (int call = 0; call < S::CALLS; call++) {
            const float leaving = reach[S::plan().exit[call]];
            args.leaving.reach[S::PLAYER][(first + call) * width + hand] = leaving;
            // Many threads may store this one value.
            if (is_opponent && leaving > 0.0f) args.leaving.live[first + call] = 1;
        }
    }
}

// Takes the reach down a round that is not the last, and clears the sums of the lines that follow.
template <class S, class Pass> INLINE void open_round(const Arguments &args) {
    const Node node = args.nodes[blockIdx.x];
    ROLLED for (int call = threadIdx.x; call < S::CALLS; call += S::THREADS) {
        args.leaving.live[(u64)blockIdx.x * S::CALLS + call] = 0;
    }
    __syncthreads();
    leave<typename S::Opponent, Pass>(args, node, true);
    if (Pass::LEARNS) leave<S, Pass>(args, node, false);
    const u32 count = S::CALLS * args.leaving.width[S::PLAYER];
    ROLLED for (u32 goal = 0; goal < args.goals; goal++) {
        double *sums = args.leaving.sums + goal * args.leaving.sums_a_goal + (u64)blockIdx.x * count;
        ROLLED for (u32 index = threadIdx.x; index < count; index += S::THREADS) sums[index] = 0.0;
    }
}

// The opponent's reach, the showdowns and folds, and the player's decisions, in one kernel.
template <class S, class Pass> INLINE void settle_round(const Arguments &args) {
    const Node node = args.nodes[blockIdx.x];
    const Lists lists = lists_of(args, node, S::PLAYER);
    const bool is_live = args.entering.live[node.reach_row];
    if (!is_live && !Pass::LEARNS) return;
    // With one group, a thread finishes each hand before it begins the next.
    Met<S> met_by_turn[S::GROUPS > 1 ? S::TURNS : 1];
    UNROLLED for (int group = 0; group < S::GROUPS; group++) {
        if (is_live && S::CHANNELS > 0) {
            if (group > 0) __syncthreads();
            give<S, typename Pass::Played>(args, node, Pass::TABLE, group);
            __syncthreads();
            total_runs<S>(args, node, group);
            __syncthreads();
        }
        ROLLED for (int hand = threadIdx.x; hand < lists.hands; hand += S::THREADS) {
            const Taker taker = lists.takers[hand];
            Met<S> &met = met_by_turn[S::GROUPS > 1 ? hand / S::THREADS : 0];
            // Setting it spares the compiler carrying the last hand's through the loop.
            if (S::GROUPS == 1) met = {};
            if (is_live) take<S>(node, taker, group, met);
            if (group == S::GROUPS - 1) Pass::template decide<S>(args, node, {hand, taker, met, is_live});
        }
    }
}
