// A betting round on one line of one board, which is a *node*. Each block takes one node.

// One of the player's hands at a node.
template <class S> struct Hand {
    int index;
    const OwnHand &own;
    const Showdowns<S> &showdowns;
    // Whether the opponent ever reaches the node. If not, nothing is won or lost, and `showdowns` is unset.
    bool is_live;
};

// Sets what each sequence is worth before the player's later decisions.
template <class S> INLINE void add_terms(const Arguments &args, const Node &node, Hand<S> hand, int goal, float *values) {
    // Adding to -0 changes no number, not even the sign of a zero.
    UNROLLED for (int sequence = 0; sequence < S::SEQUENCES; sequence++) values[sequence] = hand.is_live ? -0.0f : 0.0f;
    if (!hand.is_live) return;
    const float *factors = args.factors + (u64)node.line * S::TERMS;
    const u64 width = args.leaving.width[S::PLAYER];
    const u64 later = goal * args.leaving.sums_a_goal + (u64)blockIdx.x * S::CALLS * width + hand.index;
    UNROLLED for (int index = 0; index < S::TERMS; index++) {
        const Term term = S::program().term[index];
        float row = 0.0f;
        if (term.row == LATER) row = (float)args.leaving.sums[later + term.index * width] / hand.own.size;
        if (term.row == SHOWDOWN) row = hand.showdowns.values[term.index];
        if (term.row == UNBLOCKED && S::RANGES > 0) row = hand.showdowns.unblocked[term.index];
        values[term.sequence] += row * factors[index];
    }
}

// Terms are multiples of 2^-47 and sums stay below 64, so additions are exact in any order.
template <class S> INLINE void add_to_sums(const Arguments &args, const Node &node, Hand<S> hand, int goal, float value) {
    const float offset = 1.0f / (float)(1 << 23);
    const float term = (node.weight * hand.own.size * value + offset) - offset;
    const u64 row = goal * args.entering.sums_a_goal + (u64)node.sums_row * args.entering.width[S::PLAYER];
    if (hand.is_live) atomicAdd(args.entering.sums + row + hand.own.parent, (double)term);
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
        float regrets[S::SEQUENCES], average[S::SEQUENCES], shares[S::SEQUENCES], values[S::SEQUENCES];
        regret_column.load(regrets);
        played_column.load(shares);
        average_column.load(average);
        const float reach = entering<S>(args, node, hand.own.parent);
        add_terms<S>(args, node, hand, 0, values);
        match<S>(shares);
        update_average<S>(average_column, average, shares, reach, args.discounting);
        update_regrets<S>(regret_column, played_column, regrets, shares, values, args.discounting);
        add_to_sums<S>(args, node, hand, 0, values[0]);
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
            float values[S::SEQUENCES], shares[S::SEQUENCES] = {};
            add_terms<S>(args, node, hand, goal, values);
            if (!is_best) {
                Column<S, Average>(args, node, AVERAGE, hand.index).load(shares);
                UNROLLED for (int sequence = 1; sequence < S::SEQUENCES; sequence++) PIN(shares[sequence]);
                match<S>(shares);
            }
            UNROLLED for (int index = S::DECISIONS - 1; index >= 0; index--) {
                const Decision decision = S::program().decision[index];
                values[decision.parent] += is_best ? largest(decision, values) : dot(decision, shares, values);
            }
            add_to_sums<S>(args, node, hand, goal, values[0]);
        }
    }
};

// Writes one player's reach at each closing call. The opponent's also marks the lines that are live.
template <class S, class Pass> INLINE void write_exits(const Arguments &args, const Node &node, bool is_opponent) {
    const Lists lists = lists_of(args, node, S::PLAYER);
    const u64 width = args.leaving.width[S::PLAYER], first = (u64)blockIdx.x * S::CALLS;
    ROLLED for (int hand = threadIdx.x; hand < lists.hands; hand += blockDim.x) {
        float reach[S::SEQUENCES];
        find_reach<S, typename Pass::Played>(args, node, Pass::TABLE, hand, lists.opponent_hands[hand].parent, reach);
        UNROLLED for (int call = 0; call < S::CALLS; call++) {
            const float leaving = reach[S::program().exit[call]];
            args.leaving.reach[S::PLAYER][(first + call) * width + hand] = leaving;
            // Many threads may store this one value.
            if (is_opponent && leaving > 0.0f) args.leaving.live[first + call] = 1;
        }
    }
}

// Takes the reach down a round that is not the last, and clears the sums of the lines that follow.
template <class S, class Pass> INLINE void forward(const Arguments &args) {
    const Node node = args.nodes[blockIdx.x];
    ROLLED for (int call = threadIdx.x; call < S::CALLS; call += S::THREADS) {
        args.leaving.live[(u64)blockIdx.x * S::CALLS + call] = 0;
    }
    __syncthreads();
    write_exits<typename S::Opponent, Pass>(args, node, true);
    if (Pass::LEARNS) write_exits<S, Pass>(args, node, false);
    const u32 count = S::CALLS * args.leaving.width[S::PLAYER];
    ROLLED for (u32 goal = 0; goal < args.goals; goal++) {
        double *sums = args.leaving.sums + goal * args.leaving.sums_a_goal + (u64)blockIdx.x * count;
        ROLLED for (u32 index = threadIdx.x; index < count; index += S::THREADS) sums[index] = 0.0;
    }
}

// The opponent's reach, the showdowns and folds, and the player's decisions, in one kernel.
template <class S, class Pass> INLINE void backward(const Arguments &args) {
    const Node node = args.nodes[blockIdx.x];
    const Lists lists = lists_of(args, node, S::PLAYER);
    const bool is_live = args.entering.live[node.reach_row];
    if (!is_live && !Pass::LEARNS) return;
    // With one group, a thread finishes each hand before it begins the next.
    Showdowns<S> showdowns_by_turn[S::GROUPS > 1 ? S::TURNS : 1];
    UNROLLED for (int group = 0; group < S::GROUPS; group++) {
        if (is_live && S::RANGES > 0) {
            if (group > 0) __syncthreads();
            write_reach<S, typename Pass::Played>(args, node, Pass::TABLE, group);
            __syncthreads();
            total_runs<S>(args, node, group);
            __syncthreads();
        }
        ROLLED for (int hand = threadIdx.x; hand < lists.hands; hand += S::THREADS) {
            const OwnHand own = lists.own_hands[hand];
            Showdowns<S> &showdowns = showdowns_by_turn[S::GROUPS > 1 ? hand / S::THREADS : 0];
            // Setting it spares the compiler carrying the last hand's through the loop.
            if (S::GROUPS == 1) showdowns = {};
            if (is_live) read_showdowns<S>(node, own, group, showdowns);
            if (group == S::GROUPS - 1) Pass::template decide<S>(args, node, {hand, own, showdowns, is_live});
        }
    }
}
