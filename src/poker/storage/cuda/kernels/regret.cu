// Table cells and regret matching for one hand, operation for operation as on the CPU.

constexpr int MOST_ACTIONS = 3;
constexpr float LEAST_NORMAL = 0x1p-126f;
constexpr int SIGN = -0x7fffffff - 1;

// Loops over the actions of a decision, with a bound that the compiler can unroll.
#define EACH_ACTION(action, decision) \
    _Pragma("unroll") for (int action = 0; action < MOST_ACTIONS; action++) if (action < decision.actions)

// Has a number loaded by this point. The compiler would else put each load off until after the
// division before it, and a thread would wait for memory once for every decision.
#ifdef __CUDA_ARCH__
#define PIN(number) asm volatile("" : "+f"(number))
#else
#define PIN(number)
#endif

// Rounds to a multiple of about 1e-19.
INLINE float flush(float value) {
    const float offset = 1.0f / (float)(1ull << 40);
    return (value + offset) - offset;
}

// Unlike `fmaxf`, this says which of two zeros it gives.
INLINE float larger(float left, float right) { return left > right ? left : right; }

INLINE int clamp(int value, int low, int high) {
    return value < low ? low : value > high ? high : value;
}

struct Float {
    typedef float Code;

    INLINE float decode(Code code) { return code; }

    INLINE Code encode(float value, const Discounting &discounting) { return discounting.flush ? flush(value) : value; }
};

struct Signed {
    typedef short Code;
    static constexpr int LEAST = 96 << 23;

    INLINE float decode(Code code) {
        return __int_as_float((code & SIGN) | (code & 0x7fff) << 13 | LEAST);
    }

    INLINE Code encode(float value, const Discounting &discounting) {
        const int bits = __float_as_int(value);
        const int magnitude = clamp(((bits & ~SIGN) + (discounting.dither - LEAST)) >> 13, 0, 0x7fff);
        return (Code)(bits < 0 ? magnitude - 0x8000 : magnitude);
    }
};

struct Unsigned {
    typedef short Code;
    static constexpr int MIDDLE = 112 << 23;

    INLINE float decode(Code code) { return __int_as_float(code * (1 << 12) + MIDDLE); }

    INLINE Code encode(float value, const Discounting &discounting) {
        const int code = (__float_as_int(value) + (discounting.dither / 2 - MIDDLE)) >> 12;
        return (Code)clamp(code, -0x8000, 0x7fff);
    }
};

// The constants of a round. After unrolling, every index that they give is known to the compiler,
// so the arrays of a hand's numbers are registers.
template <int LEVEL, int PLAYER_> struct Side {
    static constexpr int PLAYER = PLAYER_;
    static constexpr int DECISIONS = PROGRAMS[LEVEL][PLAYER].decisions;
    static constexpr int ENTRIES = PROGRAMS[LEVEL][PLAYER].entries;
    static constexpr int SEQUENCES = ENTRIES + 1;
    static constexpr int CALLS = PROGRAMS[LEVEL][PLAYER].calls;
    static constexpr int RANGES = PROGRAMS[LEVEL][PLAYER].ranges;
    static constexpr int TERMS = PROGRAMS[LEVEL][PLAYER].terms;
    static constexpr int GROUP = PROGRAMS[LEVEL][PLAYER].group;
    static constexpr int GROUPS = RANGES > GROUP ? (RANGES + GROUP - 1) / GROUP : 1;
    static constexpr int THREADS = PROGRAMS[LEVEL][PLAYER].threads;
    static constexpr int HANDS = PROGRAMS[LEVEL][PLAYER].hands;
    static constexpr int TURNS = HANDS / THREADS + 1;
    typedef Side<LEVEL, 1 - PLAYER> Opponent;

    INLINE const RoundProgram &program() { return PROGRAMS[LEVEL][PLAYER]; }
};

// One hand's numbers in one table, by sequence. Cells lie as `[tile][entry][lane]`, so a warp's access
// is two whole runs of sectors.
template <class S, class Format> struct Column {
    typename Format::Code *codes;

    __device__ __forceinline__ Column(const Arguments &args, const Node &node, int table, int hand) {
        const u64 cell = node.at[S::PLAYER] + (u64)(hand / LANES * S::ENTRIES);
        codes = (typename Format::Code *)args.tables[S::PLAYER][table] + cell * LANES + hand % LANES;
    }

    __device__ __forceinline__ void load(float *numbers) const {
        UNROLLED for (int sequence = 1; sequence < S::SEQUENCES; sequence++) {
            numbers[sequence] = Format::decode(codes[(sequence - 1) * LANES]);
        }
    }

    __device__ __forceinline__ void store(int sequence, float value, const Discounting &discounting) const {
        codes[(sequence - 1) * LANES] = Format::encode(value, discounting);
    }
};

INLINE float largest(Decision decision, const float *numbers) {
    float most = numbers[decision.first + 1];
    EACH_ACTION(action, decision) most = larger(most, numbers[decision.first + 1 + action]);
    return most;
}

INLINE float dot(Decision decision, const float *left, const float *right) {
    const int first = decision.first + 1;
    float sum = left[first] * right[first];
    EACH_ACTION(action, decision) if (action > 0) sum += left[first + action] * right[first + action];
    return sum;
}

// Turns weights into probabilities in proportion to the positive ones, or uniform where none is.
template <class S> INLINE void match(float *weights) {
    UNROLLED for (int index = 0; index < S::DECISIONS; index++) {
        const Decision decision = S::program().decision[index];
        const float floor = largest(decision, weights) < LEAST_NORMAL ? 1.0f : 0.0f;
        float *shares = weights + decision.first + 1;
        float sum = 0.0f;
        EACH_ACTION(action, decision) sum += shares[action] = larger(shares[action], floor);
        const float inverse = 1.0f / sum;
        EACH_ACTION(action, decision) shares[action] *= inverse;
    }
}

template <class S> INLINE float entering(const Arguments &args, const Node &node, int parent) {
    return args.entering.reach[S::PLAYER][(u64)node.reach_row * args.entering.width[S::PLAYER] + parent];
}

// Finds a hand's reach at every sequence, when it plays in proportion to `table`.
template <class S, class Format>
INLINE void find_reach(const Arguments &args, const Node &node, int table, int hand, int parent, float *reach) {
    Column<S, Format>(args, node, table, hand).load(reach);
    reach[0] = entering<S>(args, node, parent);
    UNROLLED for (int sequence = 0; sequence < S::SEQUENCES; sequence++) PIN(reach[sequence]);
    match<S>(reach);
    UNROLLED for (int index = 0; index < S::DECISIONS; index++) {
        const Decision decision = S::program().decision[index];
        const float before = flush(reach[decision.parent]);
        EACH_ACTION(action, decision) reach[decision.first + 1 + action] *= before;
    }
}

// Adds the strategy in `shares`, weighted by the hand's reach, to the average.
template <class S>
INLINE void update_average(Column<S, Average> column, const float *average, const float *shares, float start,
                       const Discounting &discounting) {
    float reach[S::SEQUENCES];
    reach[0] = start;
    UNROLLED for (int index = 0; index < S::DECISIONS; index++) {
        const Decision decision = S::program().decision[index];
        EACH_ACTION(action, decision) {
            const int sequence = decision.first + 1 + action;
            reach[sequence] = reach[decision.parent] * shares[sequence];
            column.store(sequence, average[sequence] * discounting.keep + reach[sequence], discounting);
        }
    }
}

// Backs up `values` under the strategy in `shares`, and updates the regrets and the prediction.
template <class S>
INLINE void update_regrets(Column<S, Regret> column, Column<S, Regret> prediction, const float *regrets, const float *shares,
                  float *values, const Discounting &discounting) {
    UNROLLED for (int index = S::DECISIONS - 1; index >= 0; index--) {
        const Decision decision = S::program().decision[index];
        const float value = dot(decision, shares, values);
        values[decision.parent] += value;
        EACH_ACTION(action, decision) {
            const int sequence = decision.first + 1 + action;
            const float latest = values[sequence] - value;
            const float sum = regrets[sequence] + latest;
            const float updated = sum * (sum < 0.0f ? discounting.negative : discounting.positive);
            column.store(sequence, updated, discounting);
            if (PLAYED == PREDICTION) prediction.store(sequence, updated + latest, discounting);
        }
    }
}
