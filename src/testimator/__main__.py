from testimator.cli import main

raise SystemExit(main())
