// Runs the kernels on the host, as a process that takes a device's commands on its input.
//
// A block's threads are fibers, which run one after another from barrier to barrier. Two threads
// that race thus write_reach different results when the order is reversed. Shared memory starts as NaNs.

#include <dlfcn.h>
#include <sanitizer/asan_interface.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

#define __device__
#define __global__
#define __shared__
#define __forceinline__ inline
#define __launch_bounds__(threads, blocks)
#define __syncthreads() yield(__LINE__)
#define UNCHECKED __attribute__((noinline, no_sanitize("address", "undefined")))

static struct { unsigned x; } threadIdx, blockIdx, blockDim;

static int __float_as_int(float value) { return __builtin_bit_cast(int, value); }
static float __int_as_float(int bits) { return __builtin_bit_cast(float, bits); }
static void atomicAdd(double *sum, double term) { *sum += term; }
static void yield(int barrier);

#include "program.cu"

// The limits of CUDA devices.
constexpr u64 MOST_THREADS = 1024, MOST_SHARED = 227 << 10;
constexpr u64 STACK = 256 << 10;
constexpr int FINISHED = -1;

alignas(16) float shared[MOST_SHARED / sizeof(float)];

static struct {
    void *resume[5];
    int barrier;
    bool exists;
} fibers[MOST_THREADS];
static void *scheduler[5];
static void (*kernel)(Arguments);
static Arguments arguments;

extern "C" const char *__asan_default_options() { return "detect_leaks=0:detect_stack_use_after_return=0"; }

static void require(bool condition, const char *fault) {
    if (condition) return;
    fprintf(stderr, "emulator: %s\n", fault);
    exit(1);
}

// The compiler's own jumps switch stacks without the system call that swapcontext makes.
UNCHECKED static void jump(void **place) { __builtin_longjmp(place, 1); }

UNCHECKED static void yield(int barrier) {
    fibers[threadIdx.x].barrier = barrier;
    if (!__builtin_setjmp(fibers[threadIdx.x].resume)) jump(scheduler);
}

UNCHECKED static void fiber() {
    for (;;) {
        kernel(arguments);
        yield(FINISHED);
    }
}

UNCHECKED static void start() {
    static ucontext_t context;
    getcontext(&context);
    context.uc_stack = {malloc(STACK), 0, STACK};
    makecontext(&context, fiber, 0);
    fibers[threadIdx.x].exists = true;
    setcontext(&context);
}

UNCHECKED static void resume() {
    if (__builtin_setjmp(scheduler)) return;
    fibers[threadIdx.x].exists ? jump(fibers[threadIdx.x].resume) : start();
}

static void launch(u64 blocks, u64 threads, u64 shared_bytes, bool is_reversed) {
    require(blocks >= 1 && blocks < 1u << 31, "the grid is out of range");
    require(threads >= 1 && threads <= MOST_THREADS, "the block is out of range");
    require(shared_bytes <= MOST_SHARED, "the shared memory is out of range");
    blockDim.x = threads;
    ASAN_POISON_MEMORY_REGION(shared, sizeof shared);
    ASAN_UNPOISON_MEMORY_REGION(shared, shared_bytes);
    for (u64 block = 0; block < blocks; block++) {
        blockIdx.x = is_reversed ? blocks - 1 - block : block;
        memset(shared, 0xff, shared_bytes);
        do {
            for (u64 thread = 0; thread < threads; thread++) {
                threadIdx.x = is_reversed ? threads - 1 - thread : thread;
                resume();
            }
            for (u64 thread = 0; thread < threads; thread++) {
                require(fibers[thread].barrier == fibers[0].barrier, "threads wait at different barriers");
            }
        } while (fibers[0].barrier != FINISHED);
    }
}

static void receive(void *place, u64 bytes) { require(fread(place, 1, bytes, stdin) == bytes, "a command is cut short"); }

static void send(const void *place, u64 bytes) {
    fwrite(place, 1, bytes, stdout);
    fflush(stdout);
}

enum Command : u64 { ALLOCATE, FREE, CLEAR, WRITE, READ, LAUNCH };

int main() {
    for (u64 words[5]; fread(words, sizeof words, 1, stdin) == 1;) {
        void *place = (void *)words[1];
        switch (words[0]) {
        case ALLOCATE: place = calloc(words[2], 1), send(&place, sizeof place); break;
        case FREE: free(place); break;
        case CLEAR: memset(place, 0, words[2]); break;
        case WRITE: receive(place, words[2]); break;
        case READ: send(place, words[2]); break;
        case LAUNCH:
            char name[64];
            receive(name, sizeof name);
            receive(&arguments, sizeof arguments);
            kernel = (void (*)(Arguments))dlsym(RTLD_DEFAULT, name);
            require(kernel, "there is no such kernel");
            launch(words[1], words[2], words[3], words[4]);
        }
    }
}
