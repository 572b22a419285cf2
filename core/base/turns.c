// Taking turns. OpenMP's `ordered` would do, but only in a loop that no other thread can help.
#include "core/base/turns.h"

bool turns_wait(Turns *turns, int index) {
    pthread_mutex_lock(&turns->mutex);
    while (turns->current != index && !turns->broken)
        pthread_cond_wait(&turns->passed, &turns->mutex);
    const bool ok = !turns->broken;
    pthread_mutex_unlock(&turns->mutex);
    return ok;
}

bool turns_pass(Turns *turns, bool succeeded) {
    pthread_mutex_lock(&turns->mutex);
    turns->current++;
    turns->broken = !succeeded;
    pthread_cond_broadcast(&turns->passed);
    pthread_mutex_unlock(&turns->mutex);
    return succeeded;
}
