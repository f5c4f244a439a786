// The firmware's entry point. It mounts the files that .ci/cortex-m0 loads into flash, runs
// main.py and exits. Its module `probe` counts instructions and measures the stack.
#include <stdlib.h>
#include "py/cstack.h"
#include "py/gc.h"
#include "py/objarray.h"
#include "py/runtime.h"
#include "shared/runtime/gchelper.h"
#include "shared/runtime/pyexec.h"

static const struct {
    uint32_t heap_bytes, stack_bytes, file_bytes;
    uint8_t files[];
} *const image = (void *)0x80000;

// The nRF51's TIMER0, as words. It ticks every 62.5 ns, and QEMU gives an instruction 64 ns.
static volatile uint32_t *const timer = (void *)0x40008000;
enum { START = 0, CAPTURE = 0x40 / 4, BITMODE = 0x508 / 4, PRESCALER = 0x510 / 4, COUNT = 0x540 / 4 };

extern uint32_t _estack;
enum { STACK_WORDS = 4096, UNTOUCHED = 0x5ca1ab1e };
static uint32_t heap[232 * 1024 / 4];

// The instructions so far, modulo 2^30.
static mp_obj_t instructions(void) {
    timer[CAPTURE] = 1;
    return MP_OBJ_NEW_SMALL_INT((timer[COUNT] * 125ULL / 128) % (1 << 30));
}

// The most bytes of stack in use since the last call.
static mp_obj_t stack(void) {
    volatile uint32_t *bottom = &_estack - STACK_WORDS, *used = bottom, *pointer;
    while (*used == UNTOUCHED) {
        used++;
    }
    __asm volatile ("mov %0, sp" : "=r" (pointer));
    while (bottom < pointer) {
        *bottom++ = UNTOUCHED;
    }
    return MP_OBJ_NEW_SMALL_INT(4 * (&_estack - used));
}

static MP_DEFINE_CONST_FUN_OBJ_0(instructions_obj, instructions);
static MP_DEFINE_CONST_FUN_OBJ_0(stack_obj, stack);
static const mp_rom_map_elem_t probe_names[] = {
    { MP_ROM_QSTR(MP_QSTR_instructions), MP_ROM_PTR(&instructions_obj) },
    { MP_ROM_QSTR(MP_QSTR_stack), MP_ROM_PTR(&stack_obj) },
};
static MP_DEFINE_CONST_DICT(probe_dict, probe_names);
const mp_obj_module_t probe = { { &mp_type_module }, (mp_obj_dict_t *)&probe_dict };
MP_REGISTER_MODULE(MP_QSTR_probe, probe);

int main(int argc, char **argv) {
    timer[BITMODE] = 3; // 32 bits
    timer[PRESCALER] = 0;
    timer[START] = 1;
    stack();
    mp_cstack_init_with_top(&_estack, image->stack_bytes);
    gc_init(heap, (char *)heap + MIN(image->heap_bytes, sizeof heap));
    mp_init();

    mp_obj_t folder = MP_OBJ_NEW_QSTR(MP_QSTR__slash_rom);
    mp_obj_t vfs = mp_import_name(MP_QSTR_vfs, mp_const_none, MP_OBJ_NEW_SMALL_INT(0));
    mp_obj_t bytes = mp_obj_new_bytearray_by_ref(image->file_bytes, (void *)image->files);
    mp_obj_t drive = mp_call_function_1(mp_load_attr(vfs, MP_QSTR_VfsRom), bytes);
    mp_call_function_2(mp_load_attr(vfs, MP_QSTR_mount), drive, folder);
    mp_obj_list_append(mp_sys_path, folder);
    exit(pyexec_file("/rom/main.py") ? EXIT_SUCCESS : EXIT_FAILURE);
}

// MicroPython needs these three from any port.
void gc_collect(void) {
    gc_collect_start();
    gc_helper_collect_regs_and_stack();
    gc_collect_end();
}

void nlr_jump_fail(void *exception) {
    exit(EXIT_FAILURE);
}

uint64_t mp_hal_time_ns(void) {
    return 0;
}
