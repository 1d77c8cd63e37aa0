/** The programs and words that the labeller knows. A label's words after the program's name come from here alone. */

const words = (list: string): ReadonlySet<string> => new Set(list.split(/\s+/))

/** What a command is for. `read` only looks at files or state, and `setup` prepares the shell, as `cd` does. */
export type Purpose = 'test' | 'build' | 'lint' | 'install' | 'sleep' | 'other' | 'read' | 'setup'

/** Programs that run the command that follows their own options. */
export const WRAPPERS = words(`sudo doas env time timeout gtimeout nice ionice nohup stdbuf exec command builtin xargs
  xvfb-run cross-env dotenv npx pnpx bunx uvx corepack caffeinate wsl call`)

/** The same, in two words. */
export const WRAPPER_PAIRS = words(`npm:exec pnpm:exec pnpm:dlx yarn:exec yarn:dlx bundle:exec uv:run poetry:run
  pipenv:run pdm:run hatch:run conda:run mamba:run micromamba:run pixi:run`)

/** Options of a wrapper that take the next word as their value. */
export const VALUED_OPTIONS = words('-u -g -C -I -P --user --name --package --with --python --signal')

/** Options of a wrapper that take no value. */
export const PLAIN_OPTIONS = words('-- -y --yes -E -H -q --quiet --no-install --frozen --locked --no-sync')

/** Package managers that also run an installed program by its name, as in `yarn jest`. */
export const BINARY_RUNNERS = words('pnpm yarn bun')

/** Programs that mostly answer at once, as when a script looks whether something is ready. A transfer can take any time. */
export const PROBES = words(`curl wget nc ping ps pgrep kill lsof ss netstat nvidia-smi pg_isready gh docker kubectl
  systemctl journalctl invoke-webrequest invoke-restmethod iwr irm get-process get-job test-netconnection
  get-nettcpconnection get-service receive-job stop-job remove-job stop-process taskkill tasklist`)

/** Commands that change files, and are seldom what a script spends its time on. */
export const FILE_CHORES = words(`rm cp mv ln touch chmod remove-item copy-item move-item new-item set-content
  add-content out-file rename-item del erase rd rmdir ri ni copy move ren`)

/** Options whose value names a folder, a package or an environment, which may well be called `docs` or `test`. */
export const NAMING_OPTIONS =
  words(`-C --prefix --cwd --dir --filter -F --workspace -pl --projects -n --namespace --context
  -P --profile`)

/** Programs whose first known word says what they do. */
export const WITH_SUBCOMMAND = words(`npm pnpm yarn bun deno cargo go git gh docker podman docker-compose kubectl helm
  terraform make just task rake gradle gradlew mvn mvnw sbt bazel dotnet swift flutter dart mix zig cabal stack pip uv
  poetry conda apt apt-get brew winget choco composer gem bundle turbo nx next vite ng playwright cypress ruff biome
  manage.py`)

/** Programs whose next word after `run` is the name of a script. */
export const SCRIPT_RUNNERS = words('npm pnpm yarn bun deno turbo nx composer')

const PURPOSE_OF_WORD: [Purpose, ReadonlySet<string>][] = [
  ['test', words('test tests t e2e spec nextest verify coverage')],
  ['build', words('build compile assemble package bundle rebuild')],
  ['lint', words('lint check typecheck tsc clippy vet analyze')],
  ['install', words('install i ci sync restore')],
  ['setup', words('activate deactivate')],
]

const OTHER_WORDS = words(`run start dev serve preview watch clean format fmt fix bench docs doc generate gen migrate
  deploy publish release pack add remove uninstall update upgrade audit init create list ls view info get mod tidy unit
  integration browser types all status diff log logs show blame grep branch checkout switch commit push pull fetch clone
  merge rebase reset stash tag worktree apply rev-parse ls-files remote config compose up down ps exec images stop
  describe delete plan pr issue api repo pip`)

export const isKnownWord = (word: string): boolean =>
  OTHER_WORDS.has(word) || PURPOSE_OF_WORD.some(([, known]) => known.has(word))

/** A test, a build, a check or an install. */
export const isWork = (purpose: Purpose | undefined): boolean =>
  purpose !== 'setup' && PURPOSE_OF_WORD.some(([work]) => work === purpose)

export const purposeOfWord = (word: string): Purpose | undefined =>
  PURPOSE_OF_WORD.find(([, known]) => known.has(word))?.[0]

export const READING_GIT_WORDS = words('status diff log show blame grep rev-parse ls-files')

const PURPOSE_OF_PROGRAM: [Purpose, ReadonlySet<string>][] = [
  ['test', words('pytest unittest tox nox jest vitest mocha ava rspec phpunit ctest bats invoke-pester')],
  ['build', words('tsc make cmake ninja msbuild gcc g++ clang clang++ javac rustc webpack rollup esbuild xcodebuild')],
  ['lint', words('eslint oxlint mypy pyright pylint flake8 ruff biome rubocop shellcheck golangci-lint')],
  ['sleep', words('sleep start-sleep')],
  [
    'read',
    words(`cat head tail less ls dir tree find fd grep egrep rg wc sort uniq cut tr awk sed jq nl stat file du diff which
      shuf tac column comm xxd od strings basename dirname realpath type gc gci sls get-content get-childitem get-item select-string test-path resolve-path get-command
      findstr get-filehash get-itemproperty import-csv compare-object format-hex`),
  ],
  [
    'setup',
    words(`cd pushd popd pwd export set unset source . echo printf true false : [ test exit break continue tee mkdir date wait trap
      set-location push-location pop-location get-location write-host write-output out-null out-string out-host
      select-object where-object foreach-object sort-object measure-object format-table format-list tee-object select
      where % ? foreach measure group ft fl group-object get-member convertfrom-json convertto-json convertfrom-csv
      convertto-csv out-default write-error write-warning write-verbose clear-host cls sl md chcp activate activate.ps1
      deactivate import-module add-type new-object new-timespan get-date get-random join-path split-path
      set-executionpolicy set-strictmode set-variable measure-command invoke-command start-job start-threadjob`),
  ],
]

export const purposeOfProgram = (program: string): Purpose | undefined =>
  PURPOSE_OF_PROGRAM.find(([, known]) => known.has(program))?.[0]

const INTERPRETERS = words('python py node ruby perl php java tsx ts-node bash sh zsh pwsh powershell')

/** Whether a word that might be an option's value is surely a program. `test` and `source` could be either. */
export const isKnownProgram = (program: string): boolean =>
  [INTERPRETERS, WITH_SUBCOMMAND, WRAPPERS, PROBES, FILE_CHORES].some((known) => known.has(program)) ||
  (purposeOfProgram(program) ?? 'setup') !== 'setup'
