// Every wrong call gets a status and a message, and the session goes on.

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "foesmith.h"

static int passed, failed;

static void expect(int line, bool holds) {
  *(holds ? &passed : &failed) += 1;
  if (!holds) {
    printf("misuse.c:%d failed; the last error is: %s\n", line, foesmith_error());
  }
}

#define HOLDS(condition) expect(__LINE__, condition)
#define WORKS(call) HOLDS((call) == FOESMITH_OK)
#define FAILS(call, status, words) HOLDS((call) == (status) && strstr(foesmith_error(), words))

static void *use_elsewhere(void *game) {
  FAILS(foesmith_reload(game), FOESMITH_WRONG_THREAD, "thread");
  FAILS(foesmith_close(game), FOESMITH_WRONG_THREAD, "thread");
  return NULL;
}

int main(void) {
  const char *script =
      "return { memory = { loot = { 'key', vec(1, 2) } }, update = function(self)\n"
      "  draw.line(self.pos, player.pos) draw.hud('a\\0b') self:shoot(player, { speed = 1 })\n"
      "  if self.breaks then error('on purpose') end end }";
  const FoesmithFile file = {"scripts/foe.lua", script, strlen(script)};
  const FoesmithOptions options = {.tiles = "@..#.\n"};
  const FoesmithVec2 here = {2.5f, 0.5f}, beyond = {4.5f, 0.5f}, nowhere = {NAN, 0};
  FoesmithSession *game;
  FAILS(foesmith_open(NULL, NULL, &game), FOESMITH_BAD_ARGUMENT, "`folder` is null");
  FAILS(foesmith_open("no such folder", NULL, &game), FOESMITH_FILE_ERROR, "no such folder");
  HOLDS(game == NULL);
  FAILS(foesmith_from_texts(&file, 1, &options, NULL), FOESMITH_BAD_ARGUMENT, "`session` is null");
  FAILS(foesmith_from_texts(NULL, 1, &options, &game), FOESMITH_BAD_ARGUMENT, "`files` is null");
  FAILS(foesmith_close(NULL), FOESMITH_BAD_ARGUMENT, "null");
  WORKS(foesmith_from_texts(&file, 1, &options, &game));

  uint32_t foe, stale;
  size_t count;
  const FoesmithEvent *events;
  const FoesmithAgent *agents;
  FAILS(foesmith_spawn(game, "foe", here, NULL), FOESMITH_BAD_ARGUMENT, "`id` is null");
  FAILS(foesmith_spawn(game, "\xff", here, &foe), FOESMITH_BAD_ARGUMENT, "UTF-8");
  FAILS(foesmith_spawn(game, "foe", nowhere, &foe), FOESMITH_BAD_ARGUMENT, "finite");
  FAILS(foesmith_step(game, &events, NULL), FOESMITH_BAD_ARGUMENT, "`count` is null");
  FAILS(foesmith_advance(game, (double)NAN, &events, &count), FOESMITH_BAD_ARGUMENT, "seconds");
  WORKS(foesmith_spawn(game, "foe", here, &foe));
  WORKS(foesmith_spawn(game, "foe", here, &stale));
  WORKS(foesmith_despawn(game, stale));
  FAILS(foesmith_heal(game, stale, 1), FOESMITH_NO_SUCH_AGENT, "no agent 3");
  FAILS(foesmith_drive(game, foe, here, NULL, &nowhere), FOESMITH_BAD_ARGUMENT, "facing");
  FAILS(foesmith_set_tile(game, 0, 0, "##"), FOESMITH_BAD_ARGUMENT, "one character");
  FAILS(foesmith_save_take(game, "no such folder/a.take"), FOESMITH_FILE_ERROR, "");

  FoesmithValue circle = {.type = FOESMITH_LIST, .count = 1};
  circle.items = &circle;
  const FoesmithValue odd = {.type = 99}, keyless = {.type = FOESMITH_TABLE, .items = &odd, .count = 1};
  FAILS(foesmith_set_memory(game, foe, "a", &circle), FOESMITH_BAD_ARGUMENT, "holds itself");
  FAILS(foesmith_set_memory(game, foe, "a", &odd), FOESMITH_BAD_ARGUMENT, "99");
  FAILS(foesmith_send(game, foe, "a", &keyless), FOESMITH_BAD_ARGUMENT, "`key` is null");
  HOLDS(foesmith_get(NULL, NULL)->type == FOESMITH_NIL);

  pthread_t other;
  HOLDS(pthread_create(&other, NULL, use_elsewhere, game) == 0 && pthread_join(other, NULL) == 0);

  // What one function hands out outlasts calls of the others.
  FoesmithValue loot;
  FoesmithClock clock;
  const FoesmithShot *shots;
  const FoesmithShape *shapes;
  const FoesmithVec2 *points;
  const char *const *lines, *const *rows;
  WORKS(foesmith_step(game, &events, &count));
  HOLDS(foesmith_agents(game, &agents, &count) == FOESMITH_OK && count == 2);
  HOLDS(foesmith_shots(game, &shots, &count) == FOESMITH_OK && count == 1);
  HOLDS(foesmith_shapes(game, &shapes, &count) == FOESMITH_OK && count == 1);
  HOLDS(foesmith_hud(game, &lines, &count) == FOESMITH_OK && count == 1);
  HOLDS(foesmith_tiles(game, &rows, &count) == FOESMITH_OK && count == 1 && !strcmp(rows[0], "...#."));
  HOLDS(foesmith_path(game, here, beyond, foe, &points, &count) == FOESMITH_OK && count == 0);
  HOLDS(foesmith_clock(game, &clock) == FOESMITH_OK && clock.tick == 1);
  WORKS(foesmith_memory(game, foe, "loot", &loot));
  HOLDS(strcmp(events[0].type, "spawn") == 0 && strcmp(agents[1].name, "foe#2") == 0 && shots[0].owner == foe);
  HOLDS(strcmp(shapes[0].type, "line") == 0 && shapes[0].points[1].x == 0.5f && lines[0][0] == 'a');
  HOLDS(loot.count == 2 && strcmp(loot.items[0].text, "key") == 0 && loot.items[1].vector.y == 2);

  // A script's error is a problem, and no failure.
  const FoesmithValue yes = {.type = FOESMITH_BOOL, .number = 1};
  const FoesmithProblem *problems;
  WORKS(foesmith_set_memory(game, foe, "breaks", &yes));
  WORKS(foesmith_step(game, &events, &count));
  HOLDS(foesmith_problems(game, &problems, &count) == FOESMITH_OK && count == 1);
  HOLDS(problems[0].is_error && problems[0].line == 3 && strstr(problems[0].text, "on purpose"));
  WORKS(foesmith_close(game));
  printf("%d passed, %d failed\n", passed, failed);
  return failed > 0;
}
