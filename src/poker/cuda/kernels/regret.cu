// Table cells and regret matching for one hand, operation for operation as on the CPU.

constexpr int MOST_ACTIONS = 3;
constexpr int SIGN = -0x7fffffff - 1;

// Loops over the actions of a decision, with a bound that the compiler can unroll.
#define EACH_ACTION(action, choice) \
    _Pragma("unroll") for (int action = 0; action < MOST_ACTIONS; action++) if (action < choice.actions)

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

    INLINE Code encode(float value, const Step &step) { return step.flush ? flush(value) : value; }
};

struct Signed {
    typedef short Code;
    static constexpr int LEAST = 96 << 23;

    INLINE float decode(Code code) {
        return __int_as_float((code & SIGN) | (code & 0x7fff) << 13 | LEAST);
    }

    INLINE Code encode(float value, const Step &step) {
        const int bits = __float_as_int(value);
        const int magnitude = clamp(((bits & ~SIGN) + (step.dither - LEAST)) >> 13, 0, 0x7fff);
        return (Code)(bits < 0 ? magnitude - 0x8000 : magnitude);
    }
};

struct Unsigned {
    typedef short Code;
    static constexpr int MIDDLE = 112 << 23;

    INLINE float decode(Code code) { return __int_as_float(code * (1 << 12) + MIDDLE); }

    INLINE Code encode(float value, const Step &step) {
        const int code = (__float_as_int(value) + (step.dither / 2 - MIDDLE)) >> 12;
        return (Code)clamp(code, -0x8000, 0x7fff);
    }
};

// The constants of a round. After unrolling, every index that they give is known to the compiler,
// so the arrays of a hand's numbers are registers.
template <int STAGE, int PLAYER_> struct Side {
    static constexpr int PLAYER = PLAYER_;
    static constexpr int CHOICES = PLANS[STAGE][PLAYER].choices;
    static constexpr int ENTRIES = PLANS[STAGE][PLAYER].entries;
    static constexpr int SLOTS = ENTRIES + 1;
    static constexpr int CALLS = PLANS[STAGE][PLAYER].calls;
    static constexpr int CHANNELS = PLANS[STAGE][PLAYER].channels;
    static constexpr int TERMS = PLANS[STAGE][PLAYER].terms;
    static constexpr int GROUP = PLANS[STAGE][PLAYER].group;
    static constexpr int GROUPS = CHANNELS > GROUP ? (CHANNELS + GROUP - 1) / GROUP : 1;
    static constexpr int THREADS = PLANS[STAGE][PLAYER].threads;
    static constexpr int HANDS = PLANS[STAGE][PLAYER].hands;
    static constexpr int TURNS = HANDS / THREADS + 1;
    typedef Side<STAGE, 1 - PLAYER> Opponent;

    INLINE const Plan &plan() { return PLANS[STAGE][PLAYER]; }
};

// One hand's numbers in one table, by slot. Cells lie as `[tile][entry][lane]`, so a warp's access
// is two whole runs of sectors.
template <class S, class Format> struct Column {
    typename Format::Code *codes;

    __device__ __forceinline__ Column(const Arguments &args, const Node &node, int table, int hand) {
        const u64 cell = node.at[S::PLAYER] + (u64)(hand / LANES * S::ENTRIES);
        codes = (typename Format::Code *)args.tables[S::PLAYER][table] + cell * LANES + hand % LANES;
    }

    __device__ __forceinline__ void load(float *numbers) const {
        UNROLLED for (int slot = 1; slot < S::SLOTS; slot++) {
            numbers[slot] = Format::decode(codes[(slot - 1) * LANES]);
        }
    }

    __device__ __forceinline__ void store(int slot, float value, const Step &step) const {
        codes[(slot - 1) * LANES] = Format::encode(value, step);
    }
};

INLINE float largest(Choice choice, const float *numbers) {
    float most = numbers[choice.first + 1];
    EACH_ACTION(action, choice) most = larger(most, numbers[choice.first + 1 + action]);
    return most;
}

INLINE float dot(Choice choice, const float *left, const float *right) {
    const int first = choice.first + 1;
    float sum = left[first] * right[first];
    EACH_ACTION(action, choice) if (action > 0) sum += left[first + action] * right[first + action];
    return sum;
}

// Turns weights into probabilities in proportion to the positive ones, or uniform where none is.
template <class S> INLINE void match(float *weights) {
    UNROLLED for (int index = 0; index < S::CHOICES; index++) {
        const Choice choice = S::plan().choice[index];
        const float floor = largest(choice, weights) <= 0.0f ? 1.0f : 0.0f;
        float *shares = weights + choice.first + 1;
        float sum = 0.0f;
        EACH_ACTION(action, choice) sum += shares[action] = larger(shares[action], floor);
        const float inverse = 1.0f / sum;
        EACH_ACTION(action, choice) shares[action] *= inverse;
    }
}

template <class S> INLINE float entering(const Arguments &args, const Node &node, int parent) {
    return args.entering.reach[S::PLAYER][(u64)node.reach_row * args.entering.width[S::PLAYER] + parent];
}

// Finds a hand's reach at every slot, when it plays in proportion to `table`.
template <class S, class Format>
INLINE void spread(const Arguments &args, const Node &node, int table, int hand, int parent, float *reach) {
    Column<S, Format>(args, node, table, hand).load(reach);
    reach[0] = entering<S>(args, node, parent);
    UNROLLED for (int slot = 0; slot < S::SLOTS; slot++) PIN(reach[slot]);
    match<S>(reach);
    UNROLLED for (int index = 0; index < S::CHOICES; index++) {
        const Choice choice = S::plan().choice[index];
        const float before = flush(reach[choice.parent]);
        EACH_ACTION(action, choice) reach[choice.first + 1 + action] *= before;
    }
}

// Adds the strategy in `shares`, weighted by the hand's reach, to the average.
template <class S>
INLINE void accumulate(Column<S, Average> column, const float *average, const float *shares, float start,
                       const Step &step) {
    float reach[S::SLOTS];
    reach[0] = start;
    UNROLLED for (int index = 0; index < S::CHOICES; index++) {
        const Choice choice = S::plan().choice[index];
        EACH_ACTION(action, choice) {
            const int slot = choice.first + 1 + action;
            reach[slot] = reach[choice.parent] * shares[slot];
            column.store(slot, average[slot] * step.keep + reach[slot], step);
        }
    }
}

// Backs up `values` under the strategy in `shares`, and updates the regrets and the forecast.
template <class S>
INLINE void learn(Column<S, Regret> column, Column<S, Regret> forecast, const float *regrets, const float *shares,
                  float *values, const Step &step) {
    UNROLLED for (int index = S::CHOICES - 1; index >= 0; index--) {
        const Choice choice = S::plan().choice[index];
        const float value = dot(choice, shares, values);
        values[choice.parent] += value;
        EACH_ACTION(action, choice) {
            const int slot = choice.first + 1 + action;
            const float latest = values[slot] - value;
            const float sum = regrets[slot] + latest;
            const float updated = sum * (sum < 0.0f ? step.negative : step.positive);
            column.store(slot, updated, step);
            if (PLAYED == FORECAST) forecast.store(slot, updated + latest, step);
        }
    }
}
