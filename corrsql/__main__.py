from corrsql.cli.app import main

main()
