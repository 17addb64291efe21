title: Why the cloud bill went up
project: infra
provider: codex
start: 2026-05-20T11:45:00Z
turns:
  - user: AWS bill is up 600 dollars on last month and traffic is flat. Where is it going?
    steps:
      - run: ./scripts/cost-by-usage.sh 2026-04 2026-05
        out: |
          usage type                 before   after
          EUC1-BoxUsage:m6i.large    912.40   915.10
          EUC1-NatGateway-Bytes       48.20   655.80
          EUC1-TimedStorage-ByteHrs   71.00    73.50
      - run: ./scripts/top-talkers.sh --via nat --days 7
        out: |
          stock-sync -> s3.eu-central-1   2.7 TB
          shop-api   -> other             31 GB
      - think: Private subnets reach S3 through the NAT gateway and pay per gigabyte.
      - say: >-
          Almost all of it is NAT gateway data processing. stock-sync began mirroring product images to S3,
          and from the private subnets that traffic goes through the NAT and is billed by the gigabyte.
  - user: can we avoid that without moving it to a public subnet
    steps:
      - search: S3 gateway VPC endpoint pricing route tables
      - write: modules/network/endpoints.tf
        text: |
          resource "aws_vpc_endpoint" "s3" {
            vpc_id          = aws_vpc.main.id
            service_name    = "com.amazonaws.eu-central-1.s3"
            route_table_ids = aws_route_table.private[*].id
          }
      - run: terraform -chdir=envs/prod plan -out=plan.bin
        out: |
          Error: Required plugins are not installed
        exit: 1
      - run: terraform -chdir=envs/prod init
        out: |
          Terraform has been successfully initialized!
      - run: terraform -chdir=envs/prod plan -out=plan.bin
        out: |
          {{terraform 44}}
          Plan: 1 to add, 0 to change, 0 to destroy.
      - say: >-
          Yes. A gateway VPC endpoint for S3 is free and takes that traffic off the NAT. Open connections to
          S3 drop once when the routes change.
  - user: apply
    steps:
      - run: terraform -chdir=envs/prod apply plan.bin
        out: |
          module.network.aws_vpc_endpoint.s3: Creation complete after 6s
          Apply complete! Resources: 1 added, 0 changed, 0 destroyed.
      - commit: Reach S3 through a gateway endpoint
      - say: Applied. That should save about 600 dollars a month.
